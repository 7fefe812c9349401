"""Tables of which each lane reads its own row, and the C++ that reads them: see simd/table.h."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import mpmath as mp
from mpmath import mpf

from .fit import DIGITS

ROWS = {"float": 8, "double": 16}


def rounded(x: mpf, precision: str) -> mpf:
    with mp.workprec(DIGITS[precision]):
        return +mpf(x)


def coarse(x: mpf, precision: str) -> mpf:
    """x on a grid whose sums are exact up to 1024, which is past any logarithm."""
    quantum = mpf(2) ** (10 - DIGITS[precision])
    return mp.nint(x / quantum) * quantum


def literal(x: mpf, precision: str) -> str:
    return ("{:.8e}f" if precision == "float" else "{:.16e}").format(float(rounded(x, precision)))


def declaration(rows: Sequence[Sequence[mpf]], precision: str) -> str:
    entries = ", ".join("{" + ", ".join(literal(x, precision) for x in row) + "}" for row in rows)
    return f"static constexpr Table<{precision}, {len(rows[0])}> kTable({{{entries}}});"


def function_template(comment: str, signature: str, single: str, double: str | None = None) -> str:
    """Without a body for double, it is for float alone."""
    both = f"if constexpr (is_single<V>) {{\n{single}\n}} else {{\n{double}\n}}"
    body = both if double else single
    return f"\n// {comment}.\ntemplate <typename V>\nEXT_INLINE {signature} {{\n{body}\n}}\n"


@dataclass(frozen=True)
class FloatTable:
    name: str
    formula: str
    """The columns in words. It becomes the comment."""
    row: Callable[[int], Sequence[mpf]]

    def source(self) -> str:
        table = declaration([self.row(i) for i in range(ROWS["float"])], "float")
        body = f"{table}\nreturn lookup(kTable, index, column);"
        return function_template(self.formula, f"V {self.name}(V index, int column)", body)
