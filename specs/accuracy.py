"""Error in ULP: the distance from the exact value, in units of the spacing of the dtype there."""

import math
from collections.abc import Sequence
from typing import Any

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs.spec import NARROW, Spec

PRECISION_BITS = 160
BESIDE_ZERO = mpf(2) ** -3000


def ulp_error(actual: float, exact: Any, dtype: torch.dtype, least_magnitude: float = 0) -> float:
    """An infinity counts as the next power of two, as does any exact value beyond that."""
    if math.isnan(actual) or mp.isnan(exact):
        return 0 if math.isnan(actual) and mp.isnan(exact) else math.inf
    info = torch.finfo(dtype)
    overflow = mp.ldexp(1, math.frexp(info.max)[1])
    got, wanted = (max(-overflow, min(mpf(value), overflow)) for value in (actual, exact))
    magnitude = min(max(abs(wanted), mpf(least_magnitude), mpf(info.tiny)), mpf(info.max))
    return float(abs(got - wanted) / mp.ldexp(info.eps, mp.frexp(magnitude)[1] - 1))


def allowances(spec: Spec, tensors: Sequence[Tensor], dtype: torch.dtype) -> tuple[Tensor, Tensor]:
    """For each element, the least magnitude to take a ULP at, and what to divide the error by."""
    wide = [t.double() for t in tensors]
    magnitude, divisor = wide[0].new_zeros(()), wide[0].new_ones(())
    if spec.cancelling:
        magnitude = spec.call(spec.cancelling, *wide).abs().nan_to_num(0, posinf=0)
    if spec.exponent and dtype not in NARROW:
        divisor = spec.call(spec.exponent, *wide).abs().nan_to_num(1).clamp(1, 1e4)
    if wider := spec.bound.below_zero:
        ratio = wider.in_ulp(dtype) / spec.bound.in_ulp(dtype)
        divisor = torch.where(wide[-1] < 0, ratio * divisor, divisor)
    if dtype in spec.lowest:
        beyond = (wide[-1] < spec.lowest[dtype]) & wide[-1].isfinite()
        divisor = torch.where(beyond, 1e30, divisor)
    return magnitude.expand(wide[0].shape), divisor.expand(wide[0].shape)


def exact_errors(spec: Spec, tensors: Sequence[Tensor], result: Tensor) -> Tensor:
    """Each element's error against mpmath."""
    assert spec.exact is not None
    magnitudes, divisors = allowances(spec, tensors, result.dtype)
    errors = []
    with mp.workprec(PRECISION_BITS):
        rows = zip(*(t.tolist() for t in (result, magnitudes, *tensors)), strict=True)
        for actual, magnitude, *values in rows:
            exact = mp.nan
            if not any(map(math.isnan, values)):
                values = [
                    v or math.copysign(1, v) * BESIDE_ZERO * spec.pole_at_zero for v in values
                ]
                arguments = (mpf(a) if isinstance(a, float) else a for a in spec.bind(*values))
                exact = spec.exact(*arguments, **spec.keywords)
            errors.append(ulp_error(actual, exact, result.dtype, magnitude))
    return torch.tensor(errors, dtype=torch.float64) / divisors


def quick_reference(spec: Spec, x: Tensor) -> Tensor:
    """The value in float64, from ATen or SciPy, for screening float32 and narrower."""
    return spec.call(spec.reference or spec.builtin, x.double())


def spacing(magnitudes: Tensor, dtype: torch.dtype) -> Tensor:
    """One ULP of `dtype` at each of these float64 magnitudes."""
    info = torch.finfo(dtype)
    powers = magnitudes.clamp(info.tiny, info.max).view(torch.int64).bitwise_and_(0x7FF << 52)
    return powers.view(torch.float64).mul_(info.eps)


def screened_errors(spec: Spec, x: Tensor, result: Tensor, wanted: Tensor, floor: float) -> Tensor:
    """A fast estimate of the errors above `floor`, given the quick reference.

    That has faults of its own, so a large figure is only a suspect for `exact_errors`.
    """
    overflow = 2.0 ** math.frexp(torch.finfo(result.dtype).max)[1]
    wanted = wanted.clamp(-overflow, overflow)
    distances = result.double().clamp_(-overflow, overflow).sub_(wanted).abs_()
    errors = distances / spacing(wanted.abs_(), result.dtype)
    if (spec.cancelling or spec.exponent) and not errors.max() <= floor:
        least, divisors = allowances(spec, [x], result.dtype)
        errors = distances / spacing(wanted.maximum(least), result.dtype) / divisors
    if errors.sum().isnan():
        errors.nan_to_num_(math.inf, math.inf).masked_fill_(result.isnan() & wanted.isnan(), 0)
    return errors
