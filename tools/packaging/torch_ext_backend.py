"""setuptools' build backend, made to build against the torch of the environment it installs into.

pip's build isolation hides that torch. Listing torch as a build requirement would fetch the newest
one instead, and the wheel's pin would then replace the user's.
"""

import ast
import subprocess
import sys
from importlib.util import find_spec
from typing import Any

from setuptools.build_meta import *  # noqa: F403

# pip isolates through PYTHONPATH and PYTHONNOUSERSITE, which -E ignores. The entries go last, so
# that the build's own requirements still win.
_unisolated = subprocess.check_output(
    [sys.executable, "-E", "-c", "import sys; print(ascii(sys.path[1:]))"]
)
sys.path += [entry for entry in ast.literal_eval(_unisolated.decode()) if entry not in sys.path]


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    return [] if find_spec("torch") else ["torch>=2.11"]


get_requires_for_build_editable = get_requires_for_build_wheel
