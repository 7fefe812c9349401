"""How to call an operator, and what it should return."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor

NARROW = (torch.float16, torch.bfloat16)
FLOATING = (torch.float32, torch.float64, *NARROW)
INTEGER = (torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8)
COMPLEX = (torch.complex64, torch.complex128)

EXP_EDGES = (0.3466, 1.0397, 17.33, 20, 37.43, 40, 87.34, 103.97, 174, 708.4, 745.13, 1416)


def dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def exact_overload(packet: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    """The overload that these arguments select. Calling it skips the search, which can be slow."""
    return getattr(packet, torch._C._jit_resolve_packet(packet._qualified_op_name, *args, **kwargs))


@dataclass(frozen=True)
class Uniform:
    """A tensor argument, with the range of values that users meet."""

    low: float
    high: float

    def sample(self, shape: tuple[int, ...], dtype: torch.dtype, device: str) -> Tensor:
        low = self.low if dtype.is_signed else max(self.low, 0)
        values = torch.empty(shape, dtype=torch.float64, device=device).uniform_(low, self.high)
        return values.to(dtype)


AROUND_ZERO = Uniform(-5, 5)
GRAD = Uniform(-1, 1)


@dataclass(frozen=True)
class Ends:
    """A factory's tensor argument."""

    values: Any


class Length:
    """The argument that makes a factory's result this long."""


@dataclass(frozen=True)
class Spec:
    operator: str
    """The name under `torch.ops.ext`."""
    arguments: tuple[Any, ...]
    """`Uniform` or `Ends` for a tensor, `Length`, or the argument itself."""
    exact: Callable[..., Any] | None = None
    """The function of these arguments in mpmath. Factories have their own tests."""
    slope: Callable[..., Any] | None = None
    """The derivative of `exact` in its last tensor."""
    keywords: Mapping[str, Any] = field(default_factory=dict)
    ulp: float = 4
    """The error bound in float32, and in float64 unless `double_relative` is given."""
    double_relative: float = 0
    narrow_ulp: float = 0.501
    """The error bound in float16 and bfloat16."""
    allowance: Callable[..., Tensor] | None = None
    """The scaled argument t that is exponentiated. The bound is multiplied by max(1, |t|)."""
    cancelling: Callable[..., Tensor] | None = None
    """The envelope, or the terms that cancel. Where larger than the result, it sets the ULP."""
    slope_cancelling: Callable[..., Tensor] | None = None
    pole_at_zero: bool = False
    """Whether the sign of a zero, which mpmath lacks, tells the side of a pole."""
    lowest: Mapping[torch.dtype, float] = field(default_factory=dict)
    """Below it a finite result is all that the generic tests ask for."""
    edges: tuple[float, ...] = ()
    """Where methods meet, or the result overflows or underflows."""
    reference: Callable[..., Tensor] | None = None
    """A quick value in float64, where ATen's own is too inexact to screen float32 results."""
    composite: Callable[..., Tensor] | None = None
    """How users compute it otherwise, in ATen or SciPy, where it has no twin."""
    wide: Callable[[int], list[Tensor]] | None = None
    """This many arguments in float64, with parameters of every size. Such a spec's exact values are
    costly, so the generic tests take fewer."""
    centered: Callable[..., Any] | None = None
    """`exact` less a constant that would drown its derivatives."""
    step_bits: int = 50
    """How far below its arguments the steps of central differences lie."""
    dtypes: tuple[torch.dtype, ...] = FLOATING
    variant: str = ""
    self_position: int = 0
    """Where the functional form takes the tensor that the in-place form takes first."""
    orders: int = 2
    """How many times it is sure to be differentiable."""

    @property
    def name(self) -> str:
        return f"{self.operator}.{self.variant}" if self.variant else self.operator

    @property
    def is_factory(self) -> bool:
        return Length in self.arguments

    @property
    def is_derivative(self) -> bool:
        return self.operator.endswith("_backward")

    @property
    def tensor_count(self) -> int:
        return sum(isinstance(argument, Uniform) for argument in self.arguments)

    @property
    def ours(self) -> Any:
        return getattr(torch.ops.ext, self.operator)

    @property
    def inplace(self) -> Any:
        """The in-place operator, if there is one and it takes these arguments."""
        takes = isinstance(self.arguments[self.self_position], Uniform)
        return getattr(torch.ops.ext, f"{self.operator}_", None) if takes else None

    @property
    def aten(self) -> Any:
        """The twin under `torch.ops.aten`, or None."""
        special = getattr(torch.ops.aten, f"special_{self.operator}", None)
        # TorchScript has a `gamma` of plain numbers, which is no twin.
        return None if self.composite else getattr(torch.ops.aten, self.operator, special)

    @property
    def aten_has_out(self) -> bool:
        overloads = self.aten.overloads() if self.aten else []
        return any(self.out_argument in overload.lower() for overload in overloads)

    @property
    def builtin(self) -> Any:
        """ATen's fastest spelling: its Python binding, where it has one."""
        if self.aten is None:
            return self.composite
        homes = (torch, torch._C._nn, torch._C._special)  # type: ignore[attr-defined]
        bindings = (getattr(home, self.aten.__name__, None) for home in homes)
        return next(filter(None, bindings), self.aten)

    @property
    def out_argument(self) -> str:
        return "grad_input" if self.is_derivative else "out"

    def bound(self, dtype: torch.dtype) -> float:
        if dtype in NARROW:
            return min(self.ulp, self.narrow_ulp)
        relative = dtype == torch.float64 and self.double_relative
        return relative / torch.finfo(dtype).eps if relative else self.ulp

    def bind(self, *tensors: Any) -> list[Any]:
        """The arguments, with these in the places of the tensors or the length."""
        remaining = iter(tensors)
        return [
            next(remaining) if isinstance(a, Uniform) or a is Length else a for a in self.arguments
        ]

    def call(self, function: Callable[..., Any], *tensors: Any, **options: Any) -> Any:
        args = self.bind(*tensors)
        if function is self.inplace:
            args = self.self_first(args)
        return function(*args, **self.keywords, **options)

    def self_first(self, args: Sequence[Any]) -> list[Any]:
        rest = list(args)
        return [rest.pop(self.self_position), *rest]

    def tensors(
        self, shape: tuple[int, ...], dtype: torch.dtype, device: str = "cpu"
    ) -> list[Tensor]:
        return [a.sample(shape, dtype, device) for a in self.arguments if isinstance(a, Uniform)]

    def sample(
        self, size: int, dtype: torch.dtype, device: str
    ) -> tuple[list[Any], dict[str, Any]]:
        """Positional and keyword arguments for a result of `size` elements."""
        if not self.is_factory:
            return self.bind(*self.tensors((size,), dtype, device)), dict(self.keywords)
        args = [
            torch.tensor(a.values, dtype=dtype.to_real(), device=device)
            if isinstance(a, Ends)
            else a
            for a in self.bind(size)
        ]
        return args, {"dtype": dtype, "device": torch.device(device)}


def with_backward(*specs: Spec, suffix: str = "_backward") -> list[Spec]:
    """Each spec, and one for its fused derivative, whose values are tested through autograd."""
    return [
        *specs,
        *(Spec(s.operator + suffix, (GRAD, *s.arguments), dtypes=FLOATING[:1]) for s in specs),
    ]


def of_several_arguments(spec: Spec, double_ulp: float | None = None) -> Spec:
    """With the documented bounds, or twice the measured errors where that is less.

    `double_ulp` is the measured error of a function that computes in double. Rounded to float32,
    such a function measures 0.5 ULP.
    """
    spec = replace(spec, ulp=16, double_relative=2e-13, narrow_ulp=0.51)
    if double_ulp is None:
        return spec
    twice_measured = 2 * double_ulp * torch.finfo(torch.float64).eps
    return replace(spec, ulp=1, double_relative=min(spec.double_relative, twice_measured))


def multivariate(spec: Spec, double_ulp: float | None = None) -> list[Spec]:
    """A function that takes only tensors, with its bounds, and its derivative in the first."""
    orders = (1, *[0] * (spec.tensor_count - 1))
    arguments = (GRAD, *spec.arguments, *orders)
    backward = Spec(f"{spec.operator}_backward", arguments, dtypes=FLOATING[:1], orders=1)
    return [of_several_arguments(spec, double_ulp), backward]


def binary(
    spec: Spec,
    with_numbers: bool = True,
    selector: tuple[int, ...] = (1,),
    double_ulp: float | None = None,
) -> list[Spec]:
    """A function of two arguments with its bounds, its overloads on numbers, and its derivative.

    `selector` ends the arguments of the backward operator.
    """
    spec = of_several_arguments(spec, double_ulp)
    first, second = spec.arguments
    numbers = [
        replace(
            spec, arguments=(first.high / 2, second), dtypes=FLOATING[:2], variant="number_first"
        ),
        Spec(spec.operator, (first, second.high / 2), dtypes=FLOATING[:1], variant="number_second"),
    ]
    backward = Spec(
        f"{spec.operator}_backward",
        (GRAD, first, second, *selector),
        dtypes=FLOATING[::2],
        orders=1,
    )
    return [spec, backward, *(numbers if with_numbers else [])]
