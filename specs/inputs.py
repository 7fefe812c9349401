"""Inputs that are hard for an operator."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from specs.spec import Spec


def random_bits(count: int, dtype: torch.dtype) -> Tensor:
    """Numbers of every magnitude, subnormal and non-finite ones too."""
    values = 2 if dtype == torch.bool else 256  # no other byte is a bool
    return torch.randint(0, values, (count * dtype.itemsize,), dtype=torch.uint8).view(dtype)


def neighbours(points: Sequence[float], dtype: torch.dtype) -> Tensor:
    """Each point with both signs, and the numbers around it."""
    info = torch.finfo(dtype)
    centers = torch.tensor([0, info.tiny, 1, info.max, math.inf, *points], dtype=torch.float64)
    factors = 1 + info.eps * centers.new_tensor([-40, -2, -1, 0, 1, 2, 40])
    nearby = torch.cat([torch.outer(centers, factors).flatten(), centers.new_tensor([math.nan])])
    return torch.cat([nearby, -nearby]).to(dtype)


def hard_inputs(spec: Spec, dtype: torch.dtype, count: int = 400) -> list[Tensor]:
    """`count` usual inputs first. Then the last tensor goes through every magnitude and edge."""
    count //= 10 if spec.sample_domain else 1
    *_, usual = spec.tensors((count,), dtype)
    sizes = torch.empty(count, dtype=torch.float64).uniform_(-12, 10).exp2()
    moderate = (sizes * torch.randn(count).sign()).to(dtype)
    last = torch.cat([usual, moderate, random_bits(count, dtype), neighbours(spec.edges, dtype)])
    return [*spec.tensors(tuple(last.shape), dtype)[:-1], last]
