"""Inputs that are hard for an operator, and the check of its error bound."""

import torch

from tests.support import inf, nan, random_bits
from torch_ext._testing.accuracy import exact_errors

COUNT = 400


def neighbours(points, dtype):
    """Each point with both signs, and the numbers around it."""
    info = torch.finfo(dtype)
    points = torch.tensor([0, info.tiny, 1, info.max, inf, *points], dtype=torch.float64)
    nearby = points[:, None] * (1 + info.eps * torch.tensor([-40, -2, -1, 0, 1, 2, 40.0]).double())
    nearby = torch.cat([nearby.flatten(), torch.tensor([nan])]).to(dtype)
    return torch.cat([nearby, -nearby])


def hard_inputs(spec, dtype):
    """Ordinary inputs, with the last tensor also taken through every magnitude and edge."""
    logarithmic = torch.empty(COUNT).uniform_(-12, 10).exp2() * torch.randn(COUNT).sign()
    *_, usual = spec.tensors((COUNT,), dtype)
    last = torch.cat(
        [usual, logarithmic.to(dtype), random_bits(COUNT, dtype), neighbours(spec.edges, dtype)]
    )
    return [*spec.tensors(last.shape, dtype)[:-1], last]


def assert_within_bound(spec, tensors, result):
    errors = exact_errors(spec, tensors, result)
    worst = errors.argmax()
    bound = spec.bound(result.dtype)
    inputs = [t[worst].item() for t in tensors]
    assert errors[worst] <= bound, f"{errors[worst]:.3f} ULP at {inputs}: {result[worst].item()}"
