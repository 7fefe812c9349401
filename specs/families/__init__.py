"""The operator specs: a module for each folder of csrc/ops, found by its file.

Each generic test and benchmark runs over them, and the manual's reference is made from them.
"""

import importlib
import pkgutil

import torch_ext  # noqa: F401  (the specs look their operators up)
from specs.builders import with_derivatives

SPECS_BY_FAMILY = {
    family.name: with_derivatives(importlib.import_module(f"{__name__}.{family.name}").SPECS)
    for family in pkgutil.iter_modules(__path__)
}
SPECS = [spec for specs in SPECS_BY_FAMILY.values() for spec in specs]
SPEC_BY_NAME = {spec.name: spec for spec in SPECS}
FAMILY_OF = {spec.operator: family for family, specs in SPECS_BY_FAMILY.items() for spec in specs}
