"""ATen-style operators for PyTorch. Importing this registers them as `torch.ops.ext.<name>`."""

import pkgutil

# In a source folder this package hides the installed one, which has the compiled library.
__path__ = pkgutil.extend_path(__path__, __name__)

from torch_ext import _integration
from torch_ext._api.activations import *
from torch_ext._api.bessel import *
from torch_ext._api.bessel_real_order import *
from torch_ext._api.beta import *
from torch_ext._api.clamping import *
from torch_ext._api.elementary import *
from torch_ext._api.elus import *
from torch_ext._api.error_function import *
from torch_ext._api.gamma import *
from torch_ext._api.incomplete_gamma import *
from torch_ext._api.integrals import *
from torch_ext._api.polynomials import *
from torch_ext._api.ranges import *
from torch_ext._api.windows import *
from torch_ext._drop_in import *
from torch_ext._runtime import *

_integration.install()
