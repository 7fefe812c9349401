"""How to call an operator, and what it should return."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

NARROW = (torch.float16, torch.bfloat16)
FLOATING = (torch.float32, torch.float64, *NARROW)
INTEGER = (torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8)
COMPLEX = (torch.complex64, torch.complex128)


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
        return torch.empty(shape, dtype=torch.float64).uniform_(low, self.high).to(device, dtype)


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
    """The derivative of `exact` in its last tensor, for an operator that is not a derivative."""
    ulp: float = 0
    """The error bound in float32 and float64."""
    narrow_ulp: float = 0.501
    """The error bound in float16 and bfloat16."""
    allowance: Callable[..., float] = lambda *_: 1
    """What the bound is multiplied by at these arguments."""
    edges: tuple[float, ...] = ()
    """Where methods meet, or the result overflows or underflows."""
    dtypes: tuple[torch.dtype, ...] = FLOATING
    variant: str = ""
    aten_operator: str = ""
    composite: Callable[..., Tensor] | None = None
    """How ATen would compute it, where it has no twin."""

    @property
    def name(self) -> str:
        return f"{self.operator}.{self.variant}" if self.variant else self.operator

    @property
    def is_factory(self) -> bool:
        return Length in self.arguments

    @property
    def tensor_count(self) -> int:
        return sum(isinstance(argument, Uniform) for argument in self.arguments)

    @property
    def ours(self) -> Any:
        return getattr(torch.ops.ext, self.operator)

    @property
    def aten(self) -> Any:
        """The twin under `torch.ops.aten`, or None."""
        return getattr(torch.ops.aten, self.aten_operator or self.operator, None)

    @property
    def inplace(self) -> Any:
        return getattr(torch.ops.ext, f"{self.operator}_", None)

    @property
    def builtin(self) -> Any:
        """ATen's fastest spelling: its Python binding, where it has one."""
        name = self.aten_operator or self.operator
        homes = (torch, torch._C._nn, torch._C._special)  # type: ignore[attr-defined]
        return next(
            (getattr(home, name) for home in homes if hasattr(home, name)),
            self.aten or self.composite,
        )

    @property
    def out_argument(self) -> str:
        return "grad_input" if self.operator.endswith("_backward") else "out"

    def bind(self, *tensors: Any) -> list[Any]:
        """The arguments, with these in the places of the tensors or the length."""
        remaining = iter(tensors)
        return [
            next(remaining) if isinstance(a, Uniform) or a is Length else a for a in self.arguments
        ]

    def tensors(
        self, shape: tuple[int, ...], dtype: torch.dtype, device: str = "cpu"
    ) -> list[Tensor]:
        return [a.sample(shape, dtype, device) for a in self.arguments if isinstance(a, Uniform)]

    def sample(
        self, size: int, dtype: torch.dtype, device: str
    ) -> tuple[list[Any], dict[str, Any]]:
        """Positional and keyword arguments for a result of `size` elements."""
        if self.is_factory:
            args = [
                torch.tensor(a.values, dtype=dtype.to_real(), device=device)
                if isinstance(a, Ends)
                else a
                for a in self.bind(size)
            ]
            return args, {"dtype": dtype, "device": torch.device(device)}
        return self.bind(*self.tensors((size,), dtype, device)), {}
