"""Loads the compiled library, once it is known to match the installed torch."""

import torch

try:
    from torch_ext._build_info import CUDA, TORCH, WHY_NO_CUDA
except ModuleNotFoundError:
    raise ImportError("torch_ext is not built: run `pip install .` in its source folder") from None


def _check_torch() -> None:
    """A library built for another torch may load all the same, and then crash."""
    same_release = torch.__version__.split(".")[:2] == TORCH.split(".")
    same_cuda = CUDA is None or CUDA.split(".")[0] == str(torch.version.cuda).split(".")[0]
    if not (same_release and same_cuda):
        built_for = f"torch {TORCH}" + (f" with CUDA {CUDA}" if CUDA else "")
        raise ImportError(
            f"torch_ext was built for {built_for}, but torch {torch.__version__} is installed: "
            "rebuild it by running `pip install .` in its source folder, or by installing it again "
            "with `pip install --force-reinstall --no-deps --no-cache-dir`"
        )


_check_torch()

from torch_ext import _C  # noqa: E402

__all__ = ["CUDA", "TORCH", "WHY_NO_CUDA", "_C"]
