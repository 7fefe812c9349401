"""Shapes, strides and dtypes without data: for meta tensors, FakeTensor and symbolic shapes."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any

import torch
from torch import Tensor
from torch._prims_common import compute_elementwise_output_strides
from torch._prims_common.wrappers import _maybe_resize_out

from torch_ext._table import LIBRARY, PRIMITIVES, FactoryShape, Form, Kind, Overload, tensors_in


def arange_bounds(args: Sequence[Any]) -> tuple[Any, Any, Any]:
    """start, end and step, from the arguments of any overload."""
    start, end, step, *_ = (0, *args, 1) if len(args) == 1 else (*args, 1)
    return start, end, step


def length_is_left_open() -> bool:
    """Whether arange of changing floats gets a length that is known only when the code runs.

    `fullgraph=True` allows that, and needs it: each value would otherwise compile again.
    """
    mode: Any = torch._guards.detect_fake_mode()
    return mode.shape_env.allow_dynamic_output_shape_ops


def arange_shape(*args: Any) -> list[Any]:
    if any(isinstance(a, torch.SymFloat) for a in args):
        if length_is_left_open():
            return [torch.library.get_ctx().new_dynamic_size()]
        args = tuple(float(a) if isinstance(a, torch.SymFloat) else a for a in args)
    start, end, step = arange_bounds(args)
    torch._check(step != 0, lambda: "step must be nonzero")
    if all(isinstance(a, int | torch.SymInt) for a in args):
        if abs(step) >= 2**56:  # Inductor would multiply this divisor by the width of a vector
            start, end, step = int(start), int(end), int(step)
        length = (end - start + step - (1 if step > 0 else -1)) // step
    else:
        span = torch.sym_float(end) - torch.sym_float(start)
        overflows = isinstance(span, float) and math.isinf(span)
        length = math.ceil((end / 2 - start / 2) / step * 2 if overflows else span / step)
    torch._check(
        end >= start if step > 0 else end <= start,
        lambda: "upper bound and lower bound inconsistent with step sign",
    )
    return [length]


def factory_shape(overload: Overload, args: Sequence[Any]) -> list[Any]:
    rule = overload.shape
    if rule == FactoryShape.Progression:
        return arange_shape(*args)
    if rule == FactoryShape.Length:
        torch._check(args[0] >= 0, lambda: "window_length must be non-negative")
        return [args[0]]
    start, end, steps, *_ = args
    torch._check(steps >= 0, lambda: "number of steps must be non-negative")
    batch = torch.broadcast_shapes((), *(t.shape for t in tensors_in([start, end])))
    check_ends(overload, args)
    return [steps, *batch]


def check_ends(overload: Overload, args: Sequence[Any]) -> None:
    torch._check(
        overload.shape != FactoryShape.Steps or not any(end.dim() for end in tensors_in(args)),
        lambda: f"{overload.name} only supports 0-dimensional start and end tensors",
    )


def fake_factory(
    overload: Overload, *args: Any, out: Tensor | None = None, **options: Any
) -> Tensor:
    if out is not None and any(isinstance(a, torch.SymFloat) for a in args):
        return out  # torch.compile lets no out= be resized
    shape = factory_shape(overload, args)
    if out is not None:
        return out if out.numel() == math.prod(shape) else _maybe_resize_out(out, shape)
    options["dtype"] = overload.result_dtype(args, options.get("dtype"))
    options["device"] = options.get("device") or "cpu"
    return torch.empty(shape, **options)


def check_dtype(overload: Overload, dtype: torch.dtype, to: torch.dtype) -> None:
    torch._check(
        torch.can_cast(dtype, to) if overload.casts else dtype == to,
        lambda: f"result type {dtype} can't be cast to the desired output type {to}",
    )


def fake_pointwise(overload: Overload, *args: Any, **keywords: Any) -> Any:
    promoted, dtype = overload.promoted_dtype(args), overload.result_dtype(args)
    inputs = tensors_in(args)
    # A meta kernel sees a fake tensor as a meta one.
    on_cpu = all(getattr(t, "fake_device", t.device).type != "cuda" for t in inputs)
    # Where inputs are cast beforehand, the layout follows the copies. CUDA casts as it reads.
    if on_cpu or not overload.casts:
        inputs = tensors_in(overload.promoted(args, promoted))
    inputs = list(torch.broadcast_tensors(*inputs))
    shape = inputs[0].shape
    strides = compute_elementwise_output_strides(*inputs)

    def fresh() -> Tensor:
        if overload.is_contiguous(on_cpu, promoted):
            return torch.empty(shape, dtype=dtype, device="meta")
        return torch.empty_strided(shape, strides, dtype=dtype, device="meta")

    def write(destination: Tensor) -> None:
        check_dtype(overload, dtype, destination.dtype)
        if (given := destination.shape) != shape:
            torch._check(
                overload.form == Form.Out,
                lambda: f"output with shape {given} doesn't match the broadcast shape {shape}",
            )
            _maybe_resize_out(destination, shape).as_strided_(shape, strides)

    wanted = overload.wanted(args)
    if overload.form == Form.Functional:
        return overload.returned([fresh() if is_wanted else None for is_wanted in wanted])
    destinations = [args[0]] if overload.form == Form.Inplace else tensors_in([*keywords.values()])
    for destination in compress(destinations, wanted):
        write(destination)
    return overload.returned(destinations)


def fake_along_dimension(overload: Overload, *args: Any, **outs: Tensor) -> Tensor:
    dtype = overload.result_dtype(args)
    torch._check(dtype.is_floating_point, lambda: f"{overload.name} does not support {dtype}")
    shape = list(tensors_in(args)[-1].shape)
    dims = overload.dimensions(args, len(shape))
    if (keepdim := overload.keepdim(args)) is not None:
        shape = [1 if d in dims else n for d, n in enumerate(shape) if keepdim or d not in dims]
    if overload.form == Form.Functional:
        return torch.empty(shape, dtype=dtype, device="meta")
    (out,) = outs.values()
    check_dtype(overload, dtype, out.dtype)
    return _maybe_resize_out(out, shape)


def install() -> None:
    for overload in PRIMITIVES:
        # A fake kernel, unlike a meta one, chooses its result's device.
        if overload.kind == Kind.Factory:
            torch.library.register_fake(overload.op, partial(fake_factory, overload), lib=LIBRARY)
        else:
            rule = fake_pointwise if overload.kind == Kind.Pointwise else fake_along_dimension
            LIBRARY.impl(overload.op, partial(rule, overload), "Meta")
