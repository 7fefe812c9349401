"""Binary cross-entropy, and the pointwise operators that compute its terms."""

from dataclasses import replace
from typing import Any

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs.bounds import SEVERAL_ARGUMENTS
from specs.references.elementary import log, log1p, sigmoid, softplus
from specs.spec import AROUND_ZERO, EXP_EDGES, FLOATING, GRAD, Spec, Uniform

TARGET = Uniform(0.01, 0.99)
PROBABILITY = Uniform(0.01, 0.99)
WEIGHT = Uniform(0.5, 4)
LEAST_VARIANCE = torch.tensor(1e-12, dtype=torch.float32).item()


def cross_entropy(y: mpf, p: mpf, *_: Any) -> mpf:
    if not (0 <= y <= 1 and 0 <= p <= 1):
        return mp.nan
    return -y * max(log(p), -100) - (1 - y) * max(log1p(-p), -100)


def cross_entropy_slope(y: mpf, p: mpf, *_: Any) -> mpf:
    return (p - y) / max(p * (1 - p), LEAST_VARIANCE)


def weights(y: mpf, pos_weight: mpf | None) -> tuple[mpf, mpf]:
    return 1 - y, y if pos_weight is None else y * pos_weight


def logistic_loss(y: mpf, pos_weight: mpf | None, x: mpf) -> mpf:
    a, b = weights(y, pos_weight)
    return (a and a * softplus(x)) + (b and b * softplus(-x))


def logistic_loss_slope(y: mpf, pos_weight: mpf | None, x: mpf) -> mpf:
    a, b = weights(y, pos_weight)
    return a * sigmoid(x) - b * sigmoid(-x)


def logistic_slope_term(y: Tensor, _: Tensor | None, x: Tensor) -> Tensor:
    return (1 - y.double()) * x.double().sigmoid()


def logistic_loss_in_aten(y: Tensor, pos_weight: Tensor | None, x: Tensor) -> Tensor:
    return torch.binary_cross_entropy_with_logits(x, y, None, pos_weight, 0)


LOGISTIC = Spec(
    "logistic_loss_terms",
    (TARGET, None, AROUND_ZERO),
    logistic_loss,
    logistic_loss_slope,
    bound=SEVERAL_ARGUMENTS,
    slope_cancelling=logistic_slope_term,
    edges=EXP_EDGES,
    composite=logistic_loss_in_aten,
    internal=True,
)

SPECS = [
    Spec(
        "binary_cross_entropy",
        (PROBABILITY, TARGET),
        bound=SEVERAL_ARGUMENTS,
        is_regular=False,
    ),
    Spec(
        "binary_cross_entropy_backward",
        (GRAD, PROBABILITY, TARGET),
        dtypes=FLOATING[:1],
        is_regular=False,
    ),
    Spec(
        "binary_cross_entropy_with_logits",
        (AROUND_ZERO, TARGET),
        bound=SEVERAL_ARGUMENTS,
        is_regular=False,
    ),
    Spec(
        "binary_cross_entropy_terms",
        (TARGET, PROBABILITY, False),
        cross_entropy,
        cross_entropy_slope,
        bound=SEVERAL_ARGUMENTS,
        edges=(3.72e-44, 1e-12, 0.25, 0.5, 0.75),
        composite=lambda y, p, _: torch.nn.functional.binary_cross_entropy(p, y, reduction="none"),
        internal=True,
    ),
    *(
        Spec(
            "binary_cross_entropy_terms_backward",
            (GRAD, TARGET, PROBABILITY, 3, argument),
            dtypes=FLOATING[::2],
            variant=variant,
        )
        for argument, variant in enumerate(["target", ""])
    ),
    LOGISTIC,
    replace(LOGISTIC, arguments=(TARGET, WEIGHT, AROUND_ZERO), variant="weighted"),
    *(
        Spec(
            "logistic_loss_terms_backward",
            (GRAD, TARGET, pos_weight, AROUND_ZERO),
            dtypes=FLOATING[::2],
            variant=variant,
        )
        for pos_weight, variant in [(None, ""), (WEIGHT, "weighted")]
    ),
]
