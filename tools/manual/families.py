"""What the reference says of each function, gathered from its docstring and its specs."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from textwrap import dedent
from types import ModuleType
from typing import Any

from mkdocs.exceptions import PluginError

from specs.families import SPECS_BY_FAMILY
from specs.spec import Spec
from torch_ext import _api

REQUIRED_SECTIONS = {"Formula", "Domain", "Method", "Source"}
OPTIONAL_SECTIONS = {"Derivatives"}


@dataclass(frozen=True)
class Function:
    name: str
    signature: inspect.Signature
    summary: str
    sections: dict[str, str]
    specs: Sequence[Spec]
    """The first is the plain call, and the rest are its variants."""
    aliases: Sequence[str]
    has_inplace: bool


@dataclass(frozen=True)
class Family:
    name: str
    title: str
    introduction: str
    functions: Sequence[Function]


def parse_docstring(function: Callable[..., Any], is_factory: bool) -> tuple[str, dict[str, str]]:
    """The summary, and the indented text under each heading such as `Formula:`."""
    summary, *parts = re.split(r"^(\w+):\n", inspect.getdoc(function) or "", flags=re.MULTILINE)
    sections = dict(zip(parts[::2], (dedent(text).strip() for text in parts[1::2]), strict=True))
    # A factory's spec has no bound.
    required = REQUIRED_SECTIONS | ({"Accuracy"} if is_factory else set())
    where = f"the docstring of {function.__module__}.{function.__name__}"
    if missing := sorted(name for name in required if not sections.get(name)):
        raise PluginError(f"{where} lacks the sections {missing}")
    if unknown := sorted(sections.keys() - required - OPTIONAL_SECTIONS):
        raise PluginError(f"{where} has the unknown sections {unknown}")
    if not summary.strip():
        raise PluginError(f"{where} lacks a summary")
    return summary.strip(), sections


def load_family(module: ModuleType) -> Family:
    family = module.__name__.rpartition(".")[2]
    if not module.__doc__:
        raise PluginError(f"{module.__name__} lacks a docstring to introduce the family")
    public = {name: value for name, value in vars(module).items() if name in module.__all__}
    functions = []
    for name, function in public.items():
        is_inplace = name.endswith("_") and name[:-1] in public
        if name != function.__name__ or is_inplace:
            continue
        specs = [spec for spec in SPECS_BY_FAMILY.get(family, []) if spec.operator == name]
        if not specs:
            raise PluginError(f"{name} has no spec in specs/families/{family}.py")
        specs.sort(key=lambda spec: bool(spec.variant))
        summary, sections = parse_docstring(function, specs[0].is_factory)
        aliases = [alias for alias in public if public[alias] is function and alias != name]
        signature, has_inplace = inspect.signature(function), f"{name}_" in public
        functions.append(Function(name, signature, summary, sections, specs, aliases, has_inplace))
    title, _, introduction = module.__doc__.partition("\n")
    return Family(family, title.rstrip("."), introduction.strip(), functions)


def load_families() -> list[Family]:
    """One for each module of the API that has public names."""
    names = (f"{_api.__name__}.{found.name}" for found in pkgutil.iter_modules(_api.__path__))
    return [load_family(m) for m in map(importlib.import_module, names) if hasattr(m, "__all__")]
