"""The reference as Markdown: an index, a page for each family, and the plots."""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence

import torch
from mkdocs.exceptions import PluginError
from tabulate import tabulate

from specs.bounds import EXACT, Bound
from specs.spec import Spec, dtype_name
from tools.manual.families import Family, Function
from tools.manual.plots import is_worth_plotting, plot
from torch_ext._library import _C

SECTION_ORDER = ("Domain", "Accuracy", "Derivatives", "Method", "Source", "Drop-in mode")


def with_links(text: str, targets: Mapping[str, str]) -> str:
    """Links each function's name in backticks, and each section of the DLMF."""
    text = re.sub(
        r"`(\w+)`", lambda m: f"[{m[0]}]({targets[m[1]]})" if m[1] in targets else m[0], text
    )
    return re.sub(r"DLMF (\d+\.\d+)", r"[DLMF \1](https://dlmf.nist.gov/\1)", text)


def call_line(function: Function) -> str:
    parameters = [p.replace(annotation=p.empty) for p in function.signature.parameters.values()]
    return f"torch_ext.{function.name}{inspect.Signature(parameters)}"


def describe_bound(bound: Bound) -> str:
    if bound == EXACT:
        return "exact"
    wide = f"{bound.float32} in float32, {bound.float64} in float64"
    wide = f"{bound.float32} in float32 and float64" if bound.float32 == bound.float64 else wide
    return f"within {wide}, and {bound.narrow} in float16 and bfloat16"


def accuracy(specs: Sequence[Spec]) -> Iterator[str]:
    """Sentences on the bound of the plain call, and on each variant's that differs from it."""
    plain, *variants = specs
    yield f"The value is {describe_bound(plain.bound)}."
    if plain.bound.below_zero:
        yield f"Below zero, it is {describe_bound(plain.bound.below_zero)}."
    if plain.allowance:
        yield plain.allowance.value
    if plain.lowest:
        dtypes = (torch.float32, torch.float64)
        starts = (f"{plain.lowest[dtype]:,.0f} in {dtype_name(dtype)}" for dtype in dtypes)
        yield f"The bound holds from {' and '.join(starts)}."
    for spec in variants:
        if not spec.exact or (spec.bound, spec.allowance) == (plain.bound, plain.allowance):
            continue
        if not spec.condition:
            raise PluginError(f"the spec {spec.name} has a bound of its own, but no `condition`")
        if spec.bound != plain.bound:
            yield f"With {spec.condition}, it is {describe_bound(spec.bound)}."
        if spec.allowance and spec.allowance != plain.allowance:
            sentence = spec.allowance.value
            yield f"With {spec.condition}, {sentence[0].lower()}{sentence[1:]}"


def sections(function: Function) -> dict[str, str]:
    """Those of the docstring, with what the specs and the library know."""
    spec, result = function.specs[0], dict(function.sections)
    if not spec.is_factory:
        result["Accuracy"] = " ".join(accuracy(function.specs))
    if any(variant.slope for variant in function.specs):
        bound = f"A first derivative is {describe_bound(spec.slope_bound)}."
        result["Derivatives"] = f"{bound} {result.get('Derivatives', '')}"
    result["Drop-in mode"] = (
        "It replaces PyTorch's own."
        if function.name in _C.reroutable_operators()
        else "PyTorch has no such function to replace."
    )
    return result


def entry(function: Function, targets: Mapping[str, str]) -> Iterator[str]:
    """The blocks of one function's part of a page."""
    name = function.name
    # `beta` is both a function and a parameter.
    others = {
        n: t for n, t in targets.items() if n != name and n not in function.signature.parameters
    }
    yield f"## {name}"
    yield with_links(function.summary, others)
    yield f"```python\n{call_line(function)}\n```"
    notes = [f"Also called `{alias}`." for alias in function.aliases]
    yield " ".join(notes + [f"In place: `{name}_`."] * function.has_inplace)
    formula = f"```text\n{function.sections['Formula']}\n```"
    yield f"**Formula**\n\n{formula}"
    if is_worth_plotting(function.specs[0]):
        yield f"![The graph of {name}](plots/{name}.svg)"
    texts = sections(function)
    for heading in filter(texts.__contains__, SECTION_ORDER):
        yield f"**{heading}.** {with_links(texts[heading], others)}"


def overview(family: Family, targets: Mapping[str, str]) -> str:
    rows = [(f"`{f.name}`", f.summary.replace("|", r"\|")) for f in family.functions]
    return with_links(tabulate(rows, ("Function", "What it is"), tablefmt="github"), targets)


def reference_files(families: Sequence[Family], introduction: str) -> dict[str, str]:
    """The content of each file, by its path in the reference's folder."""
    targets = {
        f.name: f"{family.name}.md#{f.name}" for family in families for f in family.functions
    }
    files, index = {}, [introduction, "## All functions"]
    for family in families:
        index += [f"### [{family.title}]({family.name}.md)", overview(family, targets)]
        page = [f"# {family.title}", with_links(family.introduction, targets)]
        page.append("[How to read an entry](index.md#how-to-read-an-entry) explains the terms.")
        for function in family.functions:
            page += entry(function, targets)
            if is_worth_plotting(function.specs[0]):
                files[f"plots/{function.name}.svg"] = plot(function)
        files[f"{family.name}.md"] = "\n\n".join(page)
    return files | {"index.md": "\n\n".join(index)}
