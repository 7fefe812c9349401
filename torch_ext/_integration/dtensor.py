"""Sharding rules: each rank computes its own shard.

No rule accepts a Partial input, so DTensor reduces it first.
"""

from functools import partial
from itertools import product, starmap
from types import ModuleType
from typing import Any

from torch.distributed.tensor import DTensor, Placement, Replicate, Shard
from torch.distributed.tensor._op_schema import OpSchema, OpStrategy, RuntimeSchemaInfo
from torch.distributed.tensor._ops.utils import expand_to_full_mesh_op_strategy
from torch.distributed.tensor.placement_types import _StridedShard

from torch_ext._table import PRIMITIVES, Form, Kind, Overload


def strategy(overload: Overload, call: OpSchema) -> OpStrategy:
    """Lists, for one mesh dimension, the placements of each output and each tensor that work."""
    tensors = [a for a in call.args_schema if isinstance(a, OpStrategy)]
    shapes = [tensor.shape for tensor in tensors]
    outs = sum(isinstance(a, OpStrategy) for a in call.kwargs_schema.values())
    rank = max(map(len, shapes))
    leading = int(overload.kind == Kind.Factory)  # the dimension of the steps, which no input has

    # A row is needed whole. These dimensions count from the end.
    along, dropped = [], []
    if overload.kind == Kind.AlongDimension:
        along = [dim - rank for dim in overload.dimensions(call.args_schema, rank)]
        dropped = along if overload.keepdim(call.args_schema) is False else []

    # A flattened or twice sharded dimension has strided shards, which are kept as they are.
    placements = [p for t in tensors for p in t.strategies[0].output_spec.placements]
    factors = {p.split_factor for p in placements if isinstance(p, _StridedShard)}
    kinds = [Shard, *(partial(_StridedShard, split_factor=factor) for factor in sorted(factors))]

    # An output that is not wanted has no placement, unless it is an `out`.
    present = [bool(outs) or is_wanted for is_wanted in overload.wanted(call.args_schema)]

    def choice(result: Placement, inputs: list[Placement]) -> list[Any]:
        return [
            *(result if is_present else None for is_present in present),
            *inputs,
            *[result] * outs,
        ]

    def sharded(kind: Any, dim: int) -> list[Any]:
        """`dim` counts from the end. An input that is broadcast along it is needed whole."""
        sizes = [shape[dim] if len(shape) >= -dim else None for shape in shapes]
        size = next((s for s in sizes if s not in (None, 1)), 1)
        inputs: list[Placement] = [
            kind(len(shape) + dim) if s == size else Replicate()
            for shape, s in zip(shapes, sizes, strict=True)
        ]
        return choice(kind(leading + rank + dim - sum(d < dim for d in dropped)), inputs)

    whole = choice(Replicate(), [Replicate()] * len(shapes))
    free = [dim for dim in range(-rank, 0) if dim not in along]
    choices = [whole, *starmap(sharded, product(kinds, free))]
    inplace = overload.form == Form.Inplace
    return expand_to_full_mesh_op_strategy(
        tensors[0].mesh, call, choices, input_index=overload.outputs, inplace_op=inplace
    )


def install(_: ModuleType) -> None:
    """The public `register_sharding` of torch 2.11 fails where the first argument is a number."""
    propagator = DTensor._op_dispatcher.sharding_propagator
    for overload in PRIMITIVES:
        # A number can change the result's dtype or length, so all are part of the cache's key.
        keywords = [a.name for a in overload.op._schema.arguments if a.kwarg_only]
        info = RuntimeSchemaInfo(static_argnum=0, static_kwargkey=keywords or None)
        propagator.register_op_strategy(overload.op, partial(strategy, overload), info)
