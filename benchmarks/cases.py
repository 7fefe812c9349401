"""What is timed: single cases, and the presets that list them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product

import torch

import torch_ext
from specs.families import SPEC_BY_NAME, SPECS
from specs.spec import COMPLEX, FLOATING, NARROW, Spec, Uniform, dtype_name

FORMS = {
    "fresh": "a call through torch.ops, against ATen or, where ATen lacks the function, SciPy",
    "out": "a call with out=, against ATen",
    "python": "torch_ext.f against torch.f",
    "backward": "forward and backward, against ATen",
    "compiled": "f(x * 2) + 1 under torch.compile, against the same on ATen",
    "alone": "our value against a copy, where ATen has nothing to compare",
    "gradients": "our value and all its gradients, against our value alone",
    "slowest": "our slowest of 2,000 points with parameters of every size, against our usual ones",
}
PLAIN_FORMS = ("fresh", "out")
SMALL = 16
IN_CACHE = 100_000
LARGE_BYTES = 128 << 20
ITERATIVE_ON_GPU = 1 << 22


@dataclass(frozen=True)
class Case:
    spec: Spec
    dtype: torch.dtype
    size: int
    form: str = "fresh"
    target: float | None = None
    """The speedup that the project aims for, on the CPU."""
    through_torch_ops: bool = False
    """Call ATen too through `torch.ops`, where that fixed cost is much of the time."""
    synchronize_each_call: bool = False
    columns: int | None = None
    """Makes each tensor a matrix, with rows of this length."""

    @property
    def label(self) -> str:
        return f"{self.spec.name} {dtype_name(self.dtype)} {self.size:,} {self.form}"


def has_form(spec: Spec, dtype: torch.dtype, form: str) -> bool:
    if form == "python":
        return spec in MAIN
    if form in ("gradients", "slowest"):
        return spec.sample_domain is not None
    if form == "alone":
        return spec.aten is None
    if form == "compiled":
        return spec.aten is not None
    if form == "backward":
        return spec.aten is not None and not spec.is_factory and dtype.is_floating_point
    return spec.aten_has_out if form == "out" else spec.builtin is not None


def grid(sizes: Iterable[int], forms: Iterable[str]) -> Iterator[Case]:
    for spec, size, form in product(SPECS, sizes, forms):
        for dtype in spec.dtypes:
            if has_form(spec, dtype, form):
                yield Case(
                    spec, dtype, size, form, through_torch_ops=size <= SMALL and form in PLAIN_FORMS
                )


def by_dtype(single: float, double: float, narrow: float) -> dict[torch.dtype, float]:
    return {torch.float32: single, torch.float64: double} | dict.fromkeys(NARROW, narrow)


# One spec for each public operator.
PUBLIC = [spec for spec in SPECS if not spec.variant and hasattr(torch_ext, spec.operator)]
MAIN = [spec for spec in PUBLIC if spec.aten]

IN_CACHE_TARGETS = {
    "i0": by_dtype(30, 12, 30),
    "elu": by_dtype(5, 4, 4),
    "linspace": by_dtype(2.5, 2, 5),
    "arange": by_dtype(2, 1, 2) | {torch.int32: 2},
    "clamp": by_dtype(1, 1, 1.8),
}


def targets() -> Iterator[Case]:
    """The cases that have a target, in cache."""
    for name, by_type in IN_CACHE_TARGETS.items():
        for dtype, target in by_type.items():
            spec = SPEC_BY_NAME[name]
            yield Case(spec, dtype, IN_CACHE, target=target, through_torch_ops=name == "clamp")


SPECIAL_TARGETS = {"zeta": 8, "igamma": 4, "kaiser_window": 20}
SPECIAL_TARGETS |= dict.fromkeys(("hardtanh", "abs", "sgn", "angle", "sqrt"), 1)
# In single and in double precision.
REAL_TARGETS = {
    **dict.fromkeys(("sin", "cos", "atan", "log2", "remainder"), (4, 3)),
    "tan": (3, 3),
    **dict.fromkeys(("pow", "asin", "acos", "sinh", "cosh"), (3, 2)),
    "atan2": (2, 2),
    "asinh": (20, 10),
    "acosh": (10, 5),
    **dict.fromkeys(("where", "masked_fill", "binary_cross_entropy"), (15, 8)),
    "polar": (10, 6),
    "pow.square": (1, 1),
}
COMPLEX_TARGETS = {"exp": (25, 10), "log": (25, 10), "sqrt": (20, 8), "abs": (6, 4)}
# By operator, the length of a row, and the dimension.
ROW_TARGETS = {
    **{(name, 10, 1): (12, 6) for name in ("softmax", "log_softmax")},
    **{(name, 1000, 1): (1.8, 1.8) for name in ("softmax", "log_softmax")},
    **{(name, 1000, 0): (2, 2) for name in ("softmax", "log_softmax")},
    ("logsumexp", 1000, 1): (4, 3),
    ("logcumsumexp", 1000, 1): (10, 6),
}
# ATen takes under 2.5 ns an element for these.
QUICK_IN_ATEN = {"sigmoid", "silu", "exp2"}


def special() -> Iterator[Case]:
    """All other operators, in cache."""
    for spec, dtype in product(MAIN, FLOATING):
        has_own = spec.operator in IN_CACHE_TARGETS or spec.operator.startswith("clamp")
        if not has_own and spec.is_pointwise and spec.is_regular:
            target = SPECIAL_TARGETS.get(spec.name, 1.3 if spec.name in QUICK_IN_ATEN else 2)
            target = 1 if (spec.name, dtype) == ("gelu", torch.float32) else target
            yield Case(spec, dtype, IN_CACHE, target=None if dtype in NARROW else target)


def everyday() -> Iterator[Case]:
    """Speed of everyday math."""
    groups: list[tuple[Spec, Sequence[torch.dtype], Sequence[float], int | None]] = [
        *((SPEC_BY_NAME[name], FLOATING[:2], pair, None) for name, pair in REAL_TARGETS.items()),
        *((SPEC_BY_NAME[name], COMPLEX, pair, None) for name, pair in COMPLEX_TARGETS.items()),
    ]
    for (name, length, dim), speedups in ROW_TARGETS.items():
        spec = SPEC_BY_NAME[name]
        arguments = (spec.arguments[0], [dim] if isinstance(spec.arguments[1], list) else dim)
        along = replace(spec, arguments=arguments, variant=f"dim_{dim}_of_{length}_columns")
        groups.append((along, FLOATING[:2], speedups, length))
    for spec, dtypes, pair, columns in groups:
        for dtype, target in zip(dtypes, pair, strict=True):
            yield Case(spec, dtype, IN_CACHE, "fresh", target, columns=columns)
            yield Case(spec, dtype, IN_CACHE, "backward", max(target / 2, 1), columns=columns)


def in_cache() -> Iterator[Case]:
    """Speed beside ATen."""
    return chain(targets(), special())


def beyond() -> Iterator[Case]:
    """Speed beside SciPy."""
    for spec in PUBLIC:
        if spec.composite:
            yield Case(spec, torch.float64, IN_CACHE, target=2)
        if spec.sample_domain:
            yield Case(spec, torch.float64, IN_CACHE, "slowest", 1 / 20)


def small() -> Iterator[Case]:
    """Speed of small calls."""
    return (replace(case, target=1) for case in grid([SMALL], (*PLAIN_FORMS, "python")))


def large() -> Iterator[Case]:
    """Speed on large outputs."""
    # Fresh ones gain from huge pages, and `out=` shows the kernel alone.
    for name, form, dtype in product(("clamp", "elu", "linspace"), PLAIN_FORMS, FLOATING):
        target = 3 if (name, form) == ("clamp", "fresh") else None
        yield Case(SPEC_BY_NAME[name], dtype, LARGE_BYTES // dtype.itemsize, form, target)


def classic() -> Iterator[Case]:
    """The classic clamp benchmark."""
    floats = product(
        [Spec("clamp", (Uniform(0, 1), 0.25, 0.75))],
        (torch.float16, torch.float32, torch.float64),
        (10_000, 100_000),
    )
    integers = product(
        [Spec(name, (Uniform(0, 10_000), 5000)) for name in ("clamp_min", "clamp_max")],
        (torch.int16, torch.int32, torch.int64),
        (10_000, 32_767),
    )
    for spec, dtype, size in (*floats, *integers):
        yield Case(spec, dtype, size, target=1, through_torch_ops=True, synchronize_each_call=True)


def training() -> Iterator[Case]:
    """Forward and backward."""
    for name, target in {"i0": 15, "elu": 3, "clamp": 2}.items():
        yield Case(SPEC_BY_NAME[name], torch.float32, IN_CACHE, "backward", target)


def compiled() -> Iterator[Case]:
    """Each operator between two others under torch.compile, in cache and out of it."""
    for spec in (SPEC_BY_NAME["clamp.Tensor"], *MAIN):
        name = spec.name
        yield Case(spec, torch.float32, IN_CACHE, "compiled", 10 if name == "i0" else 1)
        yield Case(spec, torch.float32, LARGE_BYTES // 4, "compiled")


def gpu() -> Iterator[Case]:
    """Speed on a GPU."""
    # The sizes fill it, and are several times its cache.
    for spec in (SPEC_BY_NAME["clamp.Tensor"], *PUBLIC):
        for dtype in (torch.float32, torch.float64, torch.bfloat16):
            if dtype not in spec.dtypes or spec.is_along_dimension:  # one row would idle a GPU
                continue
            size = ITERATIVE_ON_GPU if spec.sample_domain else 2 * LARGE_BYTES // dtype.itemsize
            yield Case(spec, dtype, size, "fresh" if spec.aten else "alone")
        if spec.sample_domain:
            yield Case(spec, torch.float64, ITERATIVE_ON_GPU, "gradients")


PRESETS: dict[str, Callable[[], Iterator[Case]]] = {
    preset.__name__: preset
    for preset in (
        targets,
        special,
        in_cache,
        everyday,
        beyond,
        small,
        large,
        classic,
        training,
        compiled,
        gpu,
    )
}
