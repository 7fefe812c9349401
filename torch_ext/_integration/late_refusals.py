"""Calls that our operators refuse by the values in a tensor, which a compiler cannot know.

Eager mode hands those to ATen. Compiled code gets a form that has ATen's result for them.
"""

from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.symbolic_shapes import guard_or_false

from torch_ext import _drop_in
from torch_ext._integration.formulas import may_overflow
from torch_ext._table import Form, Kind, Overload


def polynomial(ours: Any, aten: Any, max_degree: int, x: Any, degree: Any) -> Tensor:
    with _drop_in.replaying(_drop_in.OFF):
        if not isinstance(degree, Tensor):
            return (aten if guard_or_false(degree > max_degree) else ours)(x, degree)
        beyond = degree.double() > max_degree
        within = ours(x, degree.masked_fill(beyond, 0))
        return aten(x, degree.masked_fill(~beyond, 0)).where(beyond, within)


def integer_clamp(ours: Any, dtype: torch.dtype, *args: Any) -> Tensor:
    """In int64 every bound fits. One that is stored then wraps around, as in ATen."""
    return ours(*(a.long() if isinstance(a, Tensor) else a for a in args)).to(dtype)


def call_without_refusal(overload: Overload, aten: Any, args: Any, kwargs: Any) -> Tensor:
    name = overload.name.removesuffix("_")
    ours = getattr(torch.ops.ext, name)
    if overload.kind == Kind.Factory:
        return overload.op(*args, **kwargs)
    dtype = overload.result_dtype(args)
    is_narrow_integer = dtype in (torch.uint8, torch.int8, torch.int16, torch.int32)
    if overload.max_degree:
        result = polynomial(ours, aten.overloadpacket, overload.max_degree, *args)
    elif is_narrow_integer and any(may_overflow(a, dtype) for a in args):
        result = integer_clamp(ours, dtype, *args)
    else:
        return overload.op(*args, **kwargs)
    if overload.form == Form.Functional:
        return result
    return (args[0] if overload.form == Form.Inplace else kwargs["out"]).copy_(result)
