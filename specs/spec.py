"""How to call an operator, and what it should return."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import torch
from torch import Tensor

from specs.bounds import (
    FIRST_DERIVATIVE,
    ONE_ARGUMENT,
    OTHER_DERIVATIVES,
    SEVERAL_ARGUMENTS,
    Allowance,
    Bound,
)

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
        if dtype.is_complex:
            values = torch.complex(values, torch.empty_like(values).uniform_(low, self.high))
        return values.to(dtype)


class Degrees(Uniform):
    """A tensor of degrees. The host reads it, and the work grows with it."""


class PerRow(Uniform):
    """A tensor with one element for each row along the last dimension."""

    def sample(self, shape: tuple[int, ...], dtype: torch.dtype, device: str) -> Tensor:
        return super().sample(shape and (*shape[:-1], 1), dtype, device)


class Mask(Uniform):
    """A bool tensor, whatever the dtype of the others."""

    def sample(self, shape: tuple[int, ...], dtype: torch.dtype, device: str) -> Tensor:
        return super().sample(shape, torch.float64, device) > 0


MASK = Mask(-1, 1)
AROUND_ZERO = Uniform(-5, 5)
GRAD = Uniform(-1, 1)


@dataclass(frozen=True)
class Ends:
    """A tensor argument with given values, such as the ends of a range."""

    values: Any


class Length:
    """The argument that makes a factory's result this long."""


class SameDtype:
    """The argument that names the dtype of the tensors."""


class DropInGradient(Enum):
    """How near the drop-in mode's gradient is to our operator's, given what ATen's node saves."""

    SAME_BITS = auto()
    CLOSE = auto()
    """ATen's formula runs on our values."""
    LOSES_TAILS = auto()
    """It comes from a rounded function of the input, so has no relative accuracy in the tails."""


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
    bound: Bound = ONE_ARGUMENT
    """The documented bound on the error of the value. It does not apply to a factory."""
    allowance: Allowance | None = None
    """The documented exception to it. `exponent` or `cancelling` gives its size."""
    exponent: Callable[..., Tensor] | None = None
    """The scaled argument t that is exponentiated."""
    cancelling: Callable[..., Tensor] | None = None
    """The envelope, or the terms that cancel. Where larger than the result, it sets the ULP."""
    slope_cancelling: Callable[..., Tensor] | None = None
    pole_at_zero: bool = False
    """Whether the sign of a zero, which mpmath lacks, tells the side of a pole."""
    lowest: Mapping[torch.dtype, float] = field(default_factory=dict)
    """Where the bound starts to hold. Below, the generic tests ask only for a finite result."""
    edges: tuple[float, ...] = ()
    """Where methods meet, or the result overflows or underflows."""
    reference: Callable[..., Tensor] | None = None
    """A quick value in float64, where ATen's own is too inexact to screen float32 results."""
    composite: Callable[..., Tensor] | None = None
    """How users compute it otherwise, in ATen or SciPy, where ATen lacks it."""
    sample_domain: Callable[[int], list[Tensor]] | None = None
    """This many points in float64, with parameters of every size. Such a spec's exact values are
    costly, so the generic tests take fewer."""
    centered: Callable[..., Any] | None = None
    """`exact` less a constant that would drown its derivatives."""
    step_bits: int = 50
    """How far below its arguments the steps of central differences lie."""
    singular: Callable[..., Tensor] | None = None
    """A mask of the points at which central differences tell nothing."""
    dtypes: tuple[torch.dtype, ...] = FLOATING
    variant: str = ""
    condition: str = ""
    """For the manual, where a variant has its own bound: the calls it stands for, as "n >= 2"."""
    self_position: int = 0
    """Where the functional form takes the tensor that the in-place form takes first."""
    orders: int = 2
    """How many times it is sure to be differentiable."""
    internal: bool = False
    """Whether it only serves other operators, and so has no function in `torch_ext`."""
    is_regular: bool = True
    """Whether all its tensors may have one real dtype, and it has an `out` form. Most generic tests
    assume so, and leave any other operator to the tests of its family."""
    saves_result: bool = False
    """Whether its functional form is differentiated from its result."""
    fuses: bool = False
    """Whether Inductor computes this function of one argument in its own loops."""
    drop_in_gradient: DropInGradient = DropInGradient.SAME_BITS

    @property
    def name(self) -> str:
        return f"{self.operator}.{self.variant}" if self.variant else self.operator

    @property
    def is_factory(self) -> bool:
        return Length in self.arguments

    @property
    def is_along_dimension(self) -> bool:
        return any(argument.name == "dim" for argument in self.schemas[0].arguments)

    @property
    def is_pointwise(self) -> bool:
        return not (self.is_factory or self.is_along_dimension)

    @property
    def schemas(self) -> list[Any]:
        return [getattr(self.ours, overload)._schema for overload in self.ours.overloads()]

    @property
    def function(self) -> str:
        """What users call it, and the drop-in mode counts it under."""
        return self.operator.lstrip("_").partition("_backward")[0]

    @property
    def is_derivative(self) -> bool:
        return self.operator.endswith(("_backward", "_backward_data"))

    @property
    def is_public(self) -> bool:
        return not (self.internal or self.is_derivative)

    @property
    def takes_degrees(self) -> bool:
        """Whether its last tensor holds degrees."""
        return any(isinstance(argument, Degrees) for argument in self.arguments)

    @property
    def has_double_backward(self) -> bool:
        """Whether it is a function of one argument with fused derivatives of every order."""
        return hasattr(torch.ops.ext, f"{self.operator}_double_backward")

    @property
    def slope_bound(self) -> Bound:
        """The documented bound on the error of a first derivative."""
        return OTHER_DERIVATIVES if self.bound == SEVERAL_ARGUMENTS else FIRST_DERIVATIVE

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
        """The counterpart under `torch.ops.aten`, or None."""
        special = getattr(torch.ops.aten, f"special_{self.operator}", None)
        # TorchScript has a `gamma` of plain numbers, which is no counterpart.
        return None if self.composite else getattr(torch.ops.aten, self.operator, special)

    @property
    def aten_has_out(self) -> bool:
        overloads = self.aten.overloads() if self.aten else []
        return any(n in overload.lower() for overload in overloads for n in ("out", "grad_input"))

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
        names = (a.name for schema in self.schemas for a in schema.arguments if a.is_out)
        return next(names, "out")

    def bind(self, *tensors: Any) -> list[Any]:
        """The arguments, with these in the places of the tensors or the length."""
        remaining = iter(tensors)
        arguments = [tensors[0].dtype if a is SameDtype else a for a in self.arguments]
        return [next(remaining) if isinstance(a, Uniform) or a is Length else a for a in arguments]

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
        given = [size] if self.is_factory else self.tensors((size,), dtype, device)
        args = [
            torch.tensor(a.values, dtype=dtype.to_real(), device=device)
            if isinstance(a, Ends)
            else a
            for a in self.bind(*given)
        ]
        if not self.is_factory:
            return args, dict(self.keywords)
        return args, {"dtype": dtype, "device": torch.device(device)}
