"""Sharding rules: each rank computes its own shard.

No rule accepts a Partial input, so DTensor reduces it first.
"""

from functools import partial
from types import ModuleType
from typing import Any

from torch.distributed.tensor import Placement, Replicate, Shard
from torch.distributed.tensor._dtensor_spec import DTensorSpec
from torch.distributed.tensor.experimental import register_sharding

from torch_ext._table import OVERLOADS, Overload

Strategy = tuple[list[Placement], list[Placement]]


def strategies(overload: Overload, *args: Any, **kwargs: Any) -> list[Strategy]:
    """The placements of the result and of each tensor argument that work on one mesh dimension."""
    inputs = [a.shape for a in args if isinstance(a, DTensorSpec)]
    outs = [a for a in kwargs.values() if isinstance(a, DTensorSpec)]
    rank = max(map(len, inputs), default=0)
    leading = int(overload.is_factory)  # the dimension of the steps, which no input has

    def sharded(dim: int) -> Strategy:
        """`dim` counts from the end. An input that is broadcast along it is needed whole."""
        sizes = [shape[dim] if len(shape) >= -dim else None for shape in inputs]
        size = next((s for s in sizes if s not in (None, 1)), 1)
        result = Shard(leading + rank + dim)
        placements: list[Placement] = [
            Shard(len(shape) + dim) if s == size else Replicate()
            for shape, s in zip(inputs, sizes, strict=True)
        ]
        return [result], placements + [result] * len(outs)

    whole: Strategy = [Replicate()], [Replicate()] * (len(inputs) + len(outs))
    return [whole, *map(sharded, range(-rank, 0))]


def install(_: ModuleType) -> None:
    for overload in OVERLOADS:
        register_sharding(overload.op)(partial(strategies, overload))
