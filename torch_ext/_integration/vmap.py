"""Batching rules. Each makes one call on the whole batch."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from torch_ext._api.arguments import exact_end
from torch_ext._integration.fake import check_ends
from torch_ext._table import (
    LIBRARY,
    PRIMITIVES,
    Form,
    Kind,
    Overload,
    find_overload,
    tensors_in,
)

Dims = Sequence[int | None]


def samples(args: Sequence[Any], in_dims: Dims) -> list[Any]:
    """The arguments as one sample sees them, without their data."""
    return [
        a if dim is None else torch.empty(a.movedim(dim, 0).shape[1:], dtype=a.dtype, device="meta")
        for a, dim in zip(args, in_dims, strict=True)
    ]


def align(args: Sequence[Any], in_dims: Dims) -> list[Any]:
    """Views with the batch in front of as many dimensions as the sample of the result has."""
    rank = max(a.dim() for a in samples(args, in_dims) if isinstance(a, Tensor))
    return [
        a if dim is None else a.movedim(dim, 0)[(slice(None),) + (None,) * (rank + 1 - a.dim())]
        for a, dim in zip(args, in_dims, strict=True)
    ]


def narrow(integers: Tensor, dtype: torch.dtype) -> Tensor:
    """A cast that raises rather than wrap around: with both bounds equal, clamp_ stores them."""
    if integers.dtype == dtype:
        return integers
    return torch.ops.ext.clamp_(torch.zeros_like(integers, dtype=dtype), integers, integers)


def pointwise_rule(
    overload: Overload, info: Any, in_dims: Dims, *args: Any, **keywords: Any
) -> tuple[Any, Any]:
    in_dims = [dim if isinstance(dim, int) else None for dim in in_dims]  # a mask has a list
    # A batch of 0-d tensors has a dimension, which would let it take part in type promotion.
    sample = samples(args, in_dims)
    promoted, dtype = overload.promoted_dtype(sample), overload.result_dtype(sample)
    is_inexact = dtype.is_floating_point or dtype.is_complex
    aligned = align(args, in_dims)
    first = int(overload.form == Form.Inplace)
    if (is_inexact or overload.mask is not None) and overload.promoted_dtype(aligned) != promoted:
        # A degree must not be rounded, so it goes in at float32 or wider.
        common = torch.promote_types(dtype, torch.float32) if overload.max_degree else promoted
        aligned[first:] = overload.promoted(aligned, common)[first:]

    if overload.form == Form.Inplace:
        if in_dims[0] is None:
            raise RuntimeError(f"vmap: {overload.name} cannot write a batch into an unbatched self")
        overload.op(*aligned, **keywords)
        return args[0], in_dims[0]
    results = overload.op(*aligned, **keywords)
    cast = Tensor.to if is_inexact else narrow
    dims = [0 if is_wanted else None for is_wanted in overload.wanted(args)]
    return tree_map_only(Tensor, lambda result: cast(result, dtype), results), overload.returned(
        dims
    )


def factory_rule(
    overload: Overload, info: Any, in_dims: Dims, *args: Any, **options: Any
) -> tuple[Tensor, int]:
    """The tensors of a factory are the ends of a range."""
    assert overload.batched
    check_ends(overload, samples(args, in_dims))
    start, end, *rest = align(args, in_dims)
    return find_overload(*overload.batched)(exact_end(start), exact_end(end), *rest, **options), 1


def along_dimension_rule(
    overload: Overload, info: Any, in_dims: Dims, *args: Any
) -> tuple[Tensor, int]:
    """Every tensor gets the batch in front. A sample without dimensions is a row of one."""
    count = len(tensors_in(args))
    tensors = [
        t.expand(info.batch_size, *t.shape) if dim is None else t.movedim(dim, 0)
        for t, dim in zip(args[:count], in_dims, strict=False)
    ]
    rank = tensors[-1].dim() - 1
    dims = [dim + 1 for dim in overload.dimensions(args, rank)] or [1]
    result = overload.op(
        *(t if rank else t.unsqueeze(1) for t in tensors),
        dims if isinstance(args[count], Sequence) else dims[0],
        *args[count + 1 :],
    )
    return result if rank else result.view(info.batch_size), 0


def install() -> None:
    rules = {
        Kind.Pointwise: pointwise_rule,
        Kind.Factory: factory_rule,
        Kind.AlongDimension: along_dimension_rule,
    }
    for overload in PRIMITIVES:
        takes_tensors = any(a.type == torch.TensorType.get() for a in overload.op._schema.arguments)
        if takes_tensors and overload.form != Form.Out:  # as in ATen, out= cannot be batched
            rule = partial(rules[overload.kind], overload)
            torch.library.register_vmap(overload.op, rule, lib=LIBRARY)
