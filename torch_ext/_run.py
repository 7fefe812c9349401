"""Runs a script or a module as `python` would, in the drop-in mode.

The program gets an interpreter of its own, and the mode comes on when it imports torch. So it may
set `OMP_NUM_THREADS` first, and its `__main__`, `sys.argv` and exit are those that Python gives it.
"""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

STARTUP = Path(__file__).with_name("_startup")


def run(program: Sequence[str], operators: list[str] | None, cuda: bool, report: bool) -> NoReturn:
    """`program` is what would follow `python` on the command line."""
    settings = {
        "operators": operators,
        "cuda": cuda,
        "report": report,
        "home": str(STARTUP.parents[1]),
        "environment": {key: value for key, value in os.environ.items() if key == "PYTHONPATH"},
    }
    environment = os.environ | {
        "TORCH_EXT_RUN": json.dumps(settings),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(STARTUP), os.environ.get("PYTHONPATH")])),
    }
    # Python's own options come before `-m torch_ext`, which may be spelled as one word or two.
    *options, module = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
    flags = (options.pop() if module == "torch_ext" else module).partition("m")[0]
    options += [flags] if flags != "-" else []
    os.execve(sys.executable, [sys.executable, *options, *program], environment)
