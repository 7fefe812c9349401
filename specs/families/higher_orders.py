"""The operators that second and later derivatives are made of. Autograd tests their values."""

from collections.abc import Iterable

import torch

from specs.spec import AROUND_ZERO, FLOATING, GRAD, Spec, Uniform

SPECS = [
    Spec("gradient_product", (GRAD, GRAD), composite=torch.mul),
    Spec("ndtri_result_backward", (GRAD, Uniform(-2, 2)), dtypes=FLOATING[:1]),
    Spec("elu_double_backward", (GRAD, GRAD, AROUND_ZERO, 2, 2, 1, 1, False), dtypes=FLOATING[:1]),
]


def double_backward(specs: Iterable[Spec]) -> list[Spec]:
    """One for each fused derivative of a function of one argument."""
    result = []
    for spec in specs:
        function = spec.operator.removesuffix("_backward").removesuffix("_input")
        operator = f"{function}_double_backward"
        if spec.is_derivative and function != "elu" and hasattr(torch.ops.ext, operator):
            _, x, *parameters = spec.arguments
            arguments = (GRAD, GRAD, x, 2, *([] if function == "i0" else parameters))
            result.append(Spec(operator, arguments, dtypes=FLOATING[:1], variant=spec.variant))
    return result
