"""Binary cross-entropy.

Each loss computes its terms in one pass, and then weights and reduces them. 16-bit tensors go
through all of that in float32, and are rounded once. Unlike in ATen, the weights may require grad.
"""

import torch
from torch import Tensor
from torch.nn import _reduction

from torch_ext._api.foreign import scripted_as

__all__ = ["binary_cross_entropy", "binary_cross_entropy_with_logits"]

ext = torch.ops.ext

OPTIONS = "Tensor? weight=None, bool? size_average=None, bool? reduce=None, str reduction='mean'"


def reduction_code(size_average: bool | None, reduce: bool | None, reduction: str) -> int:
    if size_average is not None or reduce is not None:
        return _reduction.legacy_get_enum(size_average, reduce)
    return _reduction.get_enum(reduction)


def check_shapes(input: Tensor, target: Tensor) -> None:
    if target.shape != input.shape:
        raise ValueError(
            f"Target size ({target.shape}) must be the same as input size ({input.shape})"
        )


@scripted_as(f"(Tensor input, Tensor target, {OPTIONS}) -> Tensor")
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The cross-entropy between a target y and a probability p.

    Formula:
        -weight (y log(p) + (1 - y) log(1 - p)), averaged, summed or left as it is
    Domain:
        p and y in [0, 1]. Anything else, NaN too, raises an error on the CPU and a device-side
        assertion on CUDA. As in PyTorch, each logarithm is at least -100, and the gradient
        (p - y) / (p (1 - p)) divides by at least 1e-12. It is refused under CUDA's autocast.
    Method:
        The logarithm of 1 - p keeps what the difference lost. Where all targets are 0 or 1, one
        logarithm suffices.
    Source:
        The definition and the floors are those of `torch.nn.BCELoss`.
    """
    check_shapes(input, target)
    code = reduction_code(size_average, reduce, reduction)
    return ext.binary_cross_entropy(input, target, weight, code)


@scripted_as(f"(Tensor input, Tensor target, {OPTIONS}, Tensor? pos_weight=None) -> Tensor")
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """The cross-entropy between a target y and the probability sigmoid(x).

    Formula:
        weight ((1 - y) softplus(x) + pos_weight y softplus(-x)), averaged, summed or left as it is
    Domain:
        All real x. An infinite x on the side of its target gives 0. The bound holds for y in [0, 1]
        and pos_weight >= 0, where the two terms cannot cancel. The result has the target's dtype.
    Method:
        softplus(x) = max(x, 0) + log(1 + e^-|x|), so both terms share one logarithm, and a small
        loss keeps its digits on either side.
    Source:
        The definition is that of `torch.nn.BCEWithLogitsLoss`.
    """
    check_shapes(input, target)
    code = reduction_code(size_average, reduce, reduction)
    return ext.binary_cross_entropy_with_logits(input, target, weight, pos_weight, code)
