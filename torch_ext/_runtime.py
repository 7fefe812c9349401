"""How the kernels run in this process."""

import os

from torch_ext._library import _C

__all__ = ["cpu_capability", "huge_pages_enabled", "set_huge_pages"]


def cpu_capability() -> str:
    """The CPU kernels in use: "avx512", "avx2", "neon" or "default" (scalar).

    They are the best that the CPU has, unless `ATEN_CPU_CAPABILITY` named others at import.
    """
    return _C.cpu_capability()


def set_huge_pages(enabled: bool) -> None:
    """Choose whether new CPU outputs of 4 MiB or more ask Linux for transparent huge pages.

    They do by default, unless `TORCH_EXT_HUGE_PAGES=0` was set at import.
    """
    _C.set_huge_pages(enabled)


def huge_pages_enabled() -> bool:
    """The current choice of `set_huge_pages`."""
    return _C.huge_pages_enabled()


set_huge_pages(os.environ.get("TORCH_EXT_HUGE_PAGES") != "0")
