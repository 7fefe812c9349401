"""ATen-style operators for PyTorch. Importing this registers them as `torch.ops.ext.<name>`."""

import pkgutil

# In a source folder this package hides the installed one, which has the compiled library.
__path__ = pkgutil.extend_path(__path__, __name__)

from torch_ext import _integration
from torch_ext._drop_in import *
from torch_ext._families import *  # the build writes it, from the folders of csrc/ops
from torch_ext._runtime import *

_integration.install()
