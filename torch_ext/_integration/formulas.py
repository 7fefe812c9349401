"""The cheap operators in plain torch operations, for a compiler to fuse with their neighbours.

Each takes the result's dtype and the operator's arguments. It returns NotImplemented for arguments
at which it could not keep the operator's promises, and the compiled code then calls our kernel.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import zip_longest
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.fx.experimental.symbolic_shapes import guard_or_true
from torch.utils._python_dispatch import _disable_current_modes

from torch_ext._integration.fake import arange_bounds, arange_shape
from torch_ext._library import _C

SYMBOLIC = (torch.SymInt, torch.SymFloat)
Formula = TypeVar("Formula", bound=Callable[..., Any])

ext = torch.ops.ext
registered: dict[Any, Callable[..., Any]] = {}


def formula_of(operator: Any) -> Callable[[Formula], Formula]:
    """As PyTorch's register_decomposition, for all of an operator's functional overloads."""

    def register(formula: Formula) -> Formula:
        registered[operator] = formula
        return formula

    return register


def is_symbolic(*values: Any) -> bool:
    return any(isinstance(value, SYMBOLIC) for value in values)


def as_double(value: Any, device: Any = "cpu") -> Tensor:
    """A product is the one use of a changing float that does not make the compiler specialise."""
    return torch.ones((), dtype=torch.float64, device=device) * value


def widen(x: Tensor) -> Tensor:
    return x.to(torch.promote_types(x.dtype, torch.float32))


def rounded_constant(value: float, dtype: torch.dtype) -> float:
    """As the kernels round it, by asking one."""
    with _disable_current_modes():
        lowest = torch.tensor(-math.inf, dtype=dtype, device="cpu")
        return ext.clamp_min(lowest, value).item()


def rounded(bound: Any, x: Tensor) -> Any:
    """The bound in x's dtype."""
    if isinstance(bound, Tensor):
        return bound.to(x.device, x.dtype)
    if not x.is_floating_point():
        return bound
    if is_symbolic(bound):
        return as_double(bound, x.device).to(x.dtype)
    return rounded_constant(bound, x.dtype)


def may_overflow(value: Any, dtype: torch.dtype) -> bool:
    """Whether an integer dtype might not hold a tensor or number."""
    if isinstance(value, Tensor):
        return torch.promote_types(value.dtype, dtype) != dtype
    if is_symbolic(value):
        return dtype != torch.int64
    return value is not None and not torch.iinfo(dtype).min <= value <= torch.iinfo(dtype).max


@formula_of(ext.clamp)
def clamp(dtype: torch.dtype, x: Tensor, low: Any, high: Any) -> Any:
    if dtype.is_complex or dtype == torch.bool or (low is None and high is None):
        return NotImplemented
    if not dtype.is_floating_point and any(may_overflow(a, dtype) for a in (x, low, high)):
        return NotImplemented
    x = x.to(dtype)
    # Widened as in ATen's formula. With fewer operations, Inductor leaves strided loops scalar.
    result = widen(x) if dtype.is_floating_point else x
    if low is not None:
        result = torch.clamp_min(result, rounded(low, x))
    if high is not None:
        result = torch.clamp_max(result, rounded(high, x))
    return result.to(dtype)


@formula_of(ext.clamp_min)
def clamp_min(dtype: torch.dtype, x: Tensor, low: Any) -> Any:
    return clamp(dtype, x, low, None)


@formula_of(ext.clamp_max)
def clamp_max(dtype: torch.dtype, x: Tensor, high: Any) -> Any:
    return clamp(dtype, x, None, high)


@formula_of(ext.clamp_backward)
def clamp_backward(
    dtype: torch.dtype, grad: Tensor, x: Tensor, low: Any, high: Any, *argument: int
) -> Any:
    x, grad = x.to(dtype), grad.to(dtype)
    low, high = (None if bound is None else rounded(bound, x) for bound in (low, high))
    if argument:
        return tensor_clamp_backward(grad, x, low, high, *argument)
    wins = torch.gt if _C.clamp_splits_ties else torch.ge
    if low is not None:
        grad = torch.where(wins(x, low), grad, 0)
    return grad if high is None else torch.where(wins(-x, -high), grad, 0)


def tensor_clamp_backward(grad: Tensor, x: Tensor, low: Any, high: Any, argument: int) -> Tensor:
    """The conventions of ops/clamping/kernels.h."""
    if low is None or high is None:
        bound = high if low is None else low
        a, b = (x, bound) if (argument == 0) == (high is None) else (bound, x)
        tie, inside, outside = a == b, a >= b, a < b
    else:
        tie = [(x == low) | (x == high), x == low, x == high][argument] & (low < high)
        if argument != 0:
            binds = (x < low) & (low <= high) if argument == 1 else (x > high) | (low > high)
            inside, outside = binds | tie, ~(binds | tie)
        else:
            inside, outside = (x >= low) & (x <= high), (x < low) | (x > high)
    if _C.clamp_splits_ties:
        return torch.where(outside, 0, torch.where(tie, grad / 2, grad))
    return torch.where(inside if argument == 0 else inside & ~tie, grad, 0)


def counting(length: Any, dtype: torch.dtype, device: Any) -> Tensor:
    """0, 1, 2, ... as values. Inductor folds sums and products of a plain arange into the index
    of its loop, which may have 32 bits. It does not see through a bitwise operation."""
    return torch.arange(length, dtype=dtype, device=device) | 0


@formula_of(ext.arange)
def arange(dtype: torch.dtype, *args: Any, device: Any) -> Any:
    start, _, step = arange_bounds(args)
    if any(isinstance(a, torch.SymFloat) for a in args):
        return NotImplemented
    if dtype.is_floating_point:
        fusible = all(is_symbolic(a) or abs(a) < 1e300 for a in args)
    else:
        fusible = (
            not dtype.is_complex
            and dtype != torch.bool
            and not any(isinstance(a, float) or may_overflow(a, dtype) for a in args)
            and all(guard_or_true(abs(a) < 2**62) for a in args)  # so that the span fits too
        )
    if not fusible:
        return NotImplemented
    (length,) = arange_shape(*args)
    if not dtype.is_floating_point:
        return (counting(length, torch.int64, device) * step + start).to(dtype)
    # Small integers need no double to be exact.
    small = all(isinstance(a, int) and abs(a) < 2**23 for a in args) and dtype == torch.float32
    if small:
        return counting(length, torch.int32, device).float() * step + start
    index = torch.arange(length, device=device)
    # Doubled, since Inductor would drop a product with 1, and with it the detour through double.
    return ((index.double() * (2 * step) + 2 * start) * 0.5).to(dtype)


@formula_of(ext.linspace)
def linspace(dtype: torch.dtype, start: Any, end: Any, steps: int, device: Any) -> Any:
    """Measured from the term nearest zero, as in math/progression.h: monotonic, within 3 ULP."""

    def is_plain(value: Any) -> bool:
        constant = isinstance(value, int | float)
        return constant and (
            value == 0 or 1e-200 < abs(value) <= min(torch.finfo(dtype).max, 1e200)
        )

    if not (dtype.is_floating_point and is_plain(start) and is_plain(end) and steps > 1):
        return NotImplemented
    last = steps - 1
    step = (Fraction(end) - Fraction(start)) / last
    anchor = min(max(round(-Fraction(start) / step), 0), last) if step else 0

    def term(i: Any, widen: Callable[[Any], Any] = float) -> Any:
        offset = i - anchor if step > 0 else anchor - i  # so that a zero term is +0
        return widen(offset) * float(abs(step)) + float(Fraction(start) + anchor * step)

    index = torch.arange(steps, device=device)
    terms = term(index, Tensor.double)
    ends = [(term(0), start), (term(last), end)]
    if dtype == torch.float64 or any(
        rounded_constant(a, dtype) != rounded_constant(b, dtype) for a, b in ends
    ):
        terms = terms.clamp(min(start, end), max(start, end))
        terms = torch.where(index == 0, start, torch.where(index == last, end, terms))
    return terms.to(dtype)


def estrin(x: Tensor, coefficients: list[Any]) -> Any:
    """A polynomial by halves, whose chain of dependent operations is short."""
    if len(coefficients) == 1:
        return coefficients[0]
    pairs = zip_longest(coefficients[::2], coefficients[1::2])
    return estrin(x * x, [low if high is None else low + high * x for low, high in pairs])


def expm1_negative(x: Tensor) -> Tensor:
    """The method of math/exp.h, on Taylor's coefficients. Inductor's expm1 is exp(x) - 1."""
    single = x.dtype == torch.float32
    degree, bias, shift, integer = (
        (7, 127, 23, torch.int32) if single else (13, 1023, 52, torch.int64)
    )
    rounding_bias = 1.5 * 2**shift + bias
    biased = x * (1 / math.log(2)) + rounding_bias
    # The result is scaled by 2^k, so the rounding of k ln(2) never reaches half a ULP.
    r = x - (biased - rounding_bias) * math.log(2)
    remainder = estrin(r, [1 / math.factorial(n) for n in range(2, degree + 1)])
    power = (biased.view(integer) << shift).view(x.dtype)
    return torch.where(x < -40, -1, power * (r + r * r * remainder) + (power - 1))


def is_ordinary(dtype: torch.dtype, alpha: Any, scale: Any, input_scale: Any) -> bool:
    """Whether a plain formula is safe from the rounding and overflow that parameters can add."""
    if not dtype.is_floating_point or not all(
        isinstance(p, int | float) for p in (alpha, scale, input_scale)
    ):
        return False
    return input_scale == 1 and all(1e-10 < abs(p) < 1e10 for p in (alpha, scale))


@formula_of(ext.elu)
def elu(dtype: torch.dtype, x: Tensor, alpha: Any, scale: Any, input_scale: Any) -> Any:
    if not is_ordinary(dtype, alpha, scale, input_scale):
        return NotImplemented
    x = widen(x)
    return torch.where(x < 0, expm1_negative(x) * (alpha * scale), x * scale).to(dtype)


@formula_of(ext.selu)
def selu(dtype: torch.dtype, x: Tensor) -> Any:
    return elu(dtype, x, 1.6732632423543772, 1.0507009873554805, 1)


@formula_of(ext.elu_backward)
def elu_backward(
    dtype: torch.dtype,
    grad: Tensor,
    alpha: Any,
    scale: Any,
    input_scale: Any,
    is_result: bool,
    x: Tensor,
) -> Any:
    if not is_ordinary(dtype, alpha, scale, input_scale) or (is_result and min(alpha, scale) < 0):
        return NotImplemented
    x, grad = widen(x.to(dtype)), widen(grad.to(dtype))
    below_zero = x + alpha * scale if is_result else x.exp() * (alpha * scale)
    return torch.where(grad == 0, 0, grad * torch.where(x > 0, scale, below_zero)).to(dtype)


@formula_of(ext.hardtanh)
def hardtanh(dtype: torch.dtype, x: Tensor, low: Any, high: Any) -> Any:
    return clamp(dtype, x, low, high) if dtype.is_floating_point else NotImplemented


@formula_of(ext.hardtanh_backward)
def hardtanh_backward(dtype: torch.dtype, grad: Tensor, x: Tensor, low: Any, high: Any) -> Any:
    x = widen(x.to(dtype))
    return torch.where((x > rounded(low, x)) & (x < rounded(high, x)), grad.to(dtype), 0)


def inductors_own(function: Callable[[Tensor], Tensor], dtype: torch.dtype, x: Tensor) -> Any:
    """For a function that Inductor takes from a math library."""
    return function(widen(x.to(dtype))).to(dtype) if dtype.is_floating_point else NotImplemented


@formula_of(ext.exp)
def exp(dtype: torch.dtype, x: Tensor) -> Any:
    return inductors_own(torch.exp, dtype, x)


@formula_of(ext.log)
def log(dtype: torch.dtype, x: Tensor) -> Any:
    return inductors_own(torch.log, dtype, x)


@formula_of(ext.log1p)
def log1p(dtype: torch.dtype, x: Tensor) -> Any:
    return inductors_own(torch.log1p, dtype, x)


@formula_of(ext.tanh)
def tanh(dtype: torch.dtype, x: Tensor) -> Any:
    return inductors_own(torch.tanh, dtype, x)


@formula_of(ext.sigmoid)
def sigmoid(dtype: torch.dtype, x: Tensor) -> Any:
    """Inductor's own, 1 / (1 + exp(-x)), overflows on the way to a subnormal result."""
    if not dtype.is_floating_point:
        return NotImplemented
    x = widen(x.to(dtype))
    decay = (-x.abs()).exp()
    return (torch.where(x < 0, decay, 1) / (1 + decay)).to(dtype)


@formula_of(ext.where)
def where(dtype: torch.dtype, condition: Tensor, x: Tensor, other: Tensor) -> Any:
    return torch.where(condition, x, other) if condition.dtype == torch.bool else NotImplemented


@formula_of(ext.masked_fill)
def masked_fill(dtype: torch.dtype, x: Tensor, mask: Tensor, value: Any) -> Any:
    is_valid = mask.dtype == torch.bool and not (isinstance(value, Tensor) and value.dim())
    return x.masked_fill(mask, value) if is_valid else NotImplemented
