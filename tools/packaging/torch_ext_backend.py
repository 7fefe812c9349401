"""setuptools' build backend, made to build against the torch of the environment it installs into.

pip's build isolation hides that torch. Listing torch as a build requirement would fetch the newest
one instead, and the library would not load beside the user's. uv and `python -m build` isolate in
an environment of their own, which gives no sign of the target: there setup.py stops and says so.
"""

import ast
import os
import re
import subprocess
import sys
from importlib import metadata
from itertools import pairwise
from pathlib import Path
from typing import Any

import setuptools
from packaging.specifiers import SpecifierSet
from setuptools.build_meta import *  # noqa: F403

# pip isolates through PYTHONPATH and PYTHONNOUSERSITE, which -E ignores. The entries go last, so
# that the build's own requirements still win.
_PRINT_PATH = [sys.executable, "-E", "-c", "import sys; print(ascii(sys.path[1:]))"]
UNISOLATED_PATH = ast.literal_eval(subprocess.check_output(_PRINT_PATH, text=True))
sys.path += [entry for entry in UNISOLATED_PATH if entry not in sys.path]


def is_laid_over_the_target() -> bool:
    """Whether the build's requirements lie outside this Python's environment, as pip puts them."""
    return str(Path(setuptools.__file__).parents[1]) not in UNISOLATED_PATH


def versions_in(command: list[str], folder: Path) -> SpecifierSet:
    """The versions of torch that a pip command allows, by its words and its requirements files."""
    listing = ("-r", "--requirement", "-c", "--constraint")
    files = [folder / name for option, name in pairwise(command) if option in listing]
    lines = [line for file in files if file.is_file() for line in file.read_text().splitlines()]
    pins = (
        re.fullmatch(r"torch\s*([=<>!~][^;#\\]*?)\s*([#\\].*)?", line) for line in command + lines
    )
    return SpecifierSet(",".join([">=2.11", *(pin[1] for pin in pins if pin)]), prereleases=True)


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    """pip builds before it installs anything, a torch that the same command asks for included."""
    if not is_laid_over_the_target():
        return []
    pip = Path(f"/proc/{os.getppid()}")
    allowed = versions_in(os.fsdecode((pip / "cmdline").read_bytes()).split("\0"), pip / "cwd")
    installed = next((d.version for d in metadata.distributions(name="torch")), None)
    # A torch that is too old gets setup.py's error, unless the command names another.
    keeps = installed is not None and (installed in allowed or len(allowed) == 1)
    return [] if keeps else [f"torch{allowed}"]


get_requires_for_build_editable = get_requires_for_build_wheel
