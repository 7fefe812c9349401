"""What the manual's build refuses, and what it takes from the docstrings and the specs."""

from types import ModuleType

import pytest

pytest.importorskip("mkdocs")

from mkdocs.exceptions import PluginError

from tools.manual.families import load_families, load_family
from tools.manual.reference import sections

ERF = '''
"""The error function."""
__all__ = ["erf"]

def erf(input):
    """A summary.

    Formula:
        erf(x)
    Domain:
        All real x.
    Method:
        A polynomial.
    Source:
        DLMF 7.2.
    """
'''


def family_from(source):
    module = ModuleType("error_function")
    exec(source, vars(module))
    return load_family(module)


def test_a_docstring_is_split_into_its_sections():
    (erf,) = family_from(ERF).functions
    assert (erf.summary, erf.sections["Domain"]) == ("A summary.", "All real x.")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    Method:\n", "", r"lacks the sections \['Method'\]"),
        ("        DLMF 7.2.\n", "    Accuracy:\n        1 ULP.\n", "lacks the sections"),
        ("    Source:\n", "    Accuracy:\n        1 ULP.\n    Source:\n", "unknown sections"),
        ("A summary.", "", "lacks a summary"),
        ('"""The error function."""', "", "introduce the family"),
        ("erf", "erfi", "erfi has no spec"),
    ],
)
def test_an_incomplete_function_is_refused(old, new, message):
    with pytest.raises(PluginError, match=message):
        family_from(ERF.replace(old, new))


def test_an_entry_has_the_bounds_of_the_specs():
    entries = {f.name: sections(f) for family in load_families() for f in family.functions}
    assert "With n >= 2, it is within 8 ULP" in entries["polygamma"]["Accuracy"]
    assert "envelope" in entries["airy_ai"]["Accuracy"]
    assert "-100,000 in float32" in entries["airy_ai"]["Accuracy"]
    assert entries["i0"]["Drop-in mode"] != entries["betainc"]["Drop-in mode"]
