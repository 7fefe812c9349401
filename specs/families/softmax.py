"""Softmax and its kin. tests/values/test_softmax.py has their exact values."""

import torch
from torch import Tensor

from specs.bounds import Allowance, Bound, Ulp
from specs.spec import AROUND_ZERO, GRAD, PerRow, SameDtype, Spec, Uniform

SOFTMAX_BOUND = Bound(Ulp(8), Ulp(8), Ulp(0.51))
LOGARITHM_BOUND = Bound(Ulp(4), Ulp(4), Ulp(0.51))
SCAN_BOUND = Bound(Ulp(0.501), Ulp(3), Ulp(0.51))


def weighted_softmax(grad: Tensor, x: Tensor, dim: list[int]) -> Tensor:
    return grad * (x - x.logsumexp(dim, keepdim=True)).exp()


def discounted_cumsum(v: Tensor, level: Tensor, dim: int, transposed: bool) -> Tensor:
    if transposed:
        return discounted_cumsum(v.flip(dim), -level.flip(dim), dim, False).flip(dim)
    return (v * level.exp()).cumsum(dim) / level.exp()


def normalizer(name: str, results: Uniform, bound: Bound) -> list[Spec]:
    return [
        Spec(name, (AROUND_ZERO, -1), bound=bound, saves_result=True),
        Spec(f"_{name}", (AROUND_ZERO, -1, False), internal=True, saves_result=True),
        Spec(f"_{name}_backward_data", (GRAD, results, -1, SameDtype)),
    ]


CANCELS = Allowance.ZERO_CROSSING
SPECS = [
    *normalizer("softmax", Uniform(0, 1), SOFTMAX_BOUND),
    *normalizer("log_softmax", Uniform(-10, 0), LOGARITHM_BOUND),
    Spec("logsumexp", (AROUND_ZERO, [-1]), bound=LOGARITHM_BOUND, allowance=CANCELS),
    Spec("logsumexp_backward", (PerRow(-1, 1), AROUND_ZERO, [-1]), composite=weighted_softmax),
    Spec("logcumsumexp", (AROUND_ZERO, -1), bound=SCAN_BOUND, allowance=CANCELS),
    *(
        Spec(
            "discounted_cumsum",
            (GRAD, Uniform(-1, 1), -1, transposed),
            composite=discounted_cumsum,
            dtypes=(torch.float64,),
            variant="transposed" if transposed else "",
            internal=True,
        )
        for transposed in (False, True)
    ),
]
