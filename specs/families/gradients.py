"""The product that derivatives are made of, which is zero wherever a gradient is."""

import torch

from specs.spec import (
    GRAD,
    Spec,
)

SPECS = [Spec("gradient_product", (GRAD, GRAD), composite=torch.mul, internal=True)]
