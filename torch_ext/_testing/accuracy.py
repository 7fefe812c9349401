"""Error in ULP: the distance from the exact value, in units of the spacing of the dtype there."""

import math
from collections.abc import Sequence
from typing import Any

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from torch_ext._testing.spec import Spec

PRECISION_BITS = 160


def ulp_error(actual: float, exact: Any, dtype: torch.dtype) -> float:
    """An infinity counts as the next power of two, as does any exact value beyond that."""
    if math.isnan(actual) or mp.isnan(exact):
        return 0 if math.isnan(actual) and mp.isnan(exact) else math.inf
    info = torch.finfo(dtype)
    overflow = mp.ldexp(1, math.frexp(info.max)[1])
    got, wanted = (max(-overflow, min(mpf(value), overflow)) for value in (actual, exact))
    magnitude = max(mpf(info.tiny), min(abs(wanted), mpf(info.max)))
    return float(abs(got - wanted) / mp.ldexp(info.eps, mp.frexp(magnitude)[1] - 1))


def exact_errors(spec: Spec, tensors: Sequence[Tensor], result: Tensor) -> Tensor:
    """Each element's error against mpmath, divided by the spec's allowance."""
    assert spec.exact is not None
    errors = []
    with mp.workprec(PRECISION_BITS):
        for actual, *values in zip(result.tolist(), *(t.tolist() for t in tensors), strict=True):
            arguments = spec.bind(*values)
            exact = mp.nan
            if not any(map(math.isnan, values)):
                exact = spec.exact(*(mpf(a) if isinstance(a, float) else a for a in arguments))
            error = ulp_error(actual, exact, result.dtype)
            errors.append(error and error / min(spec.allowance(*arguments), 1e300))
    return torch.tensor(errors, dtype=torch.float64)


def screened_errors(spec: Spec, x: Tensor, result: Tensor) -> Tensor:
    """A fast estimate for float32 and narrower, against ATen in float64.

    ATen has faults of its own, so a large figure is only a suspect for `exact_errors`.
    """
    info = torch.finfo(result.dtype)
    overflow = 2.0 ** math.frexp(info.max)[1]
    wanted = spec.aten(*spec.bind(x.double())).clamp(-overflow, overflow)
    got = result.double().clamp(-overflow, overflow)
    exponent_bits = wanted.abs().clamp(info.tiny, info.max).view(torch.int64) & (0x7FF << 52)
    errors = (got - wanted).abs() / (exponent_bits.view(torch.float64) * info.eps)
    errors = errors.nan_to_num(nan=math.inf, posinf=math.inf)
    return errors.masked_fill(got.isnan() & wanted.isnan(), 0).cpu()
