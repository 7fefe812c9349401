"""ATen-style operators for PyTorch. Importing this registers them as `torch.ops.ext.<name>`."""

import pkgutil

# In a source folder this package hides the installed one, which has the compiled library.
__path__ = pkgutil.extend_path(__path__, __name__)

from torch_ext import _fast_calls
from torch_ext._runtime import cpu_capability, huge_pages_enabled, set_huge_pages

_fast_calls.install()

__all__ = ["cpu_capability", "huge_pages_enabled", "set_huge_pages"]
