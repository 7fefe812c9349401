"""The operator table, as Python sees it. Each integration is a loop over it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch._ops import OpOverload
from torch._prims_common import (
    ELEMENTWISE_TYPE_PROMOTION_KIND,
    canonicalize_dims,
    corresponding_real_dtype,
    elementwise_dtypes,
)

from torch_ext._library import _C

LIBRARY = torch.library.Library("ext", "FRAGMENT")
Contiguous = _C.Contiguous
FactoryShape = _C.FactoryShape
Form = _C.Form
Kind = _C.Kind
Promotion = _C.Promotion
Result = _C.Result


def find_overload(name: str, overload_name: str) -> "OpOverload[..., Any]":
    """From names as the dispatcher spells them, such as ("aten::clamp", "Tensor")."""
    namespace, name = name.split("::")
    return getattr(getattr(getattr(torch.ops, namespace), name), overload_name or "default")


@dataclass(frozen=True)
class Overload:
    """One form of an operator, with the traits of its definition (csrc/registry/operator.h)."""

    name: str
    op: "OpOverload[..., Any]"
    form: _C.Form
    kind: _C.Kind
    outputs: int
    has_output_mask: bool
    promotion: _C.Promotion
    result: _C.Result
    takes_complex: bool
    mask: int | None
    contiguous: _C.Contiguous
    takes_numbers: bool
    max_degree: int
    shape: _C.FactoryShape
    batched: tuple[str, str] | None

    def wanted(self, args: Sequence[Any]) -> list[bool]:
        """Whether a call asks for each output."""
        if not self.has_output_mask:
            return [True] * self.outputs
        mask = list(args[-1])
        torch._check(
            len(mask) == self.outputs and any(mask),
            lambda: f"output_mask must have {self.outputs} elements, and ask for some output",
        )
        return mask

    def returned(self, results: Sequence[Any]) -> Any:
        """A value for each output, as the operator returns them."""
        return results[0] if self.outputs == 1 else tuple(results)

    def is_contiguous(self, on_cpu: bool, promoted: torch.dtype) -> bool:
        """Whether a new result is, whatever the inputs' layout."""
        return {
            Contiguous.Never: False,
            Contiguous.OnCpu: on_cpu,
            Contiguous.IfComplex: promoted.is_complex,
            Contiguous.Always: True,
        }[self.contiguous]

    @property
    def casts(self) -> bool:
        """Whether the result may be written to a tensor of another dtype."""
        return self.promotion not in (Promotion.Self, Promotion.SelfAndScalars)

    def positional(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[Any]:
        """All but the keyword-only arguments. The dispatcher leaves out trailing defaults."""
        rest = [a for a in self.op._schema.arguments[len(args) :] if not a.kwarg_only]
        return [*args, *(kwargs.get(a.name, a.default_value) for a in rest)]

    def dimensions(self, args: Sequence[Any], rank: int) -> list[int]:
        """Those that an operator works along, in order."""
        given = args[[a.name for a in self.op._schema.arguments].index("dim")]
        dims = canonicalize_dims(rank, given if isinstance(given, Sequence) else [given])
        torch._check(len(set(dims)) == len(dims), lambda: "a dim appears multiple times")
        return [dim for dim in range(rank) if dim in dims or not dims]

    def keepdim(self, args: Sequence[Any]) -> bool | None:
        """None unless the operator is a reduction."""
        reduces = any(a.name == "keepdim" for a in self.op._schema.arguments)
        return self.positional(args, {})[-1] if reduces else None

    def result_dtype(self, args: Sequence[Any], dtype: torch.dtype | None = None) -> torch.dtype:
        """`dtype` is a factory's own argument."""
        promoted = self.promoted_dtype(args, dtype)
        if self.result == Result.Complex:
            return torch.promote_types(promoted, torch.complex32)
        return (
            corresponding_real_dtype(promoted)
            if self.result == Result.RealPart and promoted.is_complex
            else promoted
        )

    def promoted(self, args: Sequence[Any], dtype: torch.dtype) -> list[Any]:
        """The arguments, with each tensor but a mask cast to `dtype`."""
        return [
            a.to(dtype) if isinstance(a, Tensor) and i != self.mask else a
            for i, a in enumerate(args)
        ]

    def promoted_dtype(self, args: Sequence[Any], dtype: torch.dtype | None = None) -> torch.dtype:
        """That of the kernel's inputs."""
        default = torch.get_default_dtype()
        if self.promotion == Promotion.Self:
            return tensors_in(args)[0].dtype
        if self.promotion == Promotion.IntegerOrDefault:
            fractional = any(isinstance(a, float | torch.SymFloat) for a in args)
            return dtype or (default if fractional else torch.int64)
        if self.promotion == Promotion.DefaultOrComplex:
            is_complex = any(
                a.is_complex() if isinstance(a, Tensor) else isinstance(a, complex) for a in args
            )
            return dtype or (
                torch.promote_types(default, torch.complex32) if is_complex else default
            )

        kinds = ELEMENTWISE_TYPE_PROMOTION_KIND
        to_float = self.promotion in (Promotion.CommonFloat, Promotion.Operands)
        kind = kinds.INT_TO_FLOAT if to_float else kinds.DEFAULT
        with_scalars = self.promotion in (
            Promotion.SelfAndScalars,
            Promotion.CommonAndScalars,
            Promotion.Operands,
        )
        args = [a for i, a in enumerate(args) if i != self.mask]
        operands = args if with_scalars else tensors_in(args)
        return elementwise_dtypes(*operands, type_promotion_kind=kind)[1]


def tensors_in(args: Sequence[Any]) -> list[Tensor]:
    return [argument for argument in args if isinstance(argument, Tensor)]


OVERLOADS = [
    Overload(names[0].removeprefix("ext::"), find_overload(*names), *traits)
    for names, *traits in _C.overloads()
]
# Those that need rules of their own. A composite follows the rules of the operators that it calls.
PRIMITIVES = [overload for overload in OVERLOADS if overload.kind != Kind.Composite]
