"""Python imports this at start-up for `python -m torch_ext run`; see _run.py.

It leaves no trace in the environment or the path, and waits for the program to import torch.
"""

import atexit
import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from wrapt import register_post_import_hook

settings = json.loads(os.environ.pop("TORCH_EXT_RUN"))


def load_package(_: ModuleType) -> None:
    sys.path.insert(0, settings["home"])
    try:
        import_module("torch_ext")
    finally:
        sys.path.remove(settings["home"])


def enable(package: ModuleType) -> None:
    package.enable(settings["operators"], cuda=settings["cuda"])


def report() -> None:
    counts = sys.modules["torch_ext"].rerouted() if "torch_ext" in sys.modules else {}
    rows = (f"{count:>12,}  {name}" for name, count in counts.items())
    print("calls rerouted by torch_ext:", *rows, sep="\n", file=sys.stderr)


def step_aside() -> None:
    """For the sitecustomize of the installation, if it has one."""
    sys.path.remove(os.path.dirname(__file__))
    del os.environ["PYTHONPATH"]
    os.environ.update(settings["environment"])
    this = sys.modules.pop(__name__)
    with suppress(ModuleNotFoundError):
        import_module(__name__)
    sys.modules.setdefault(__name__, this)


step_aside()
register_post_import_hook(load_package, "torch")
register_post_import_hook(enable, "torch_ext")
if settings["report"]:
    atexit.register(report)
