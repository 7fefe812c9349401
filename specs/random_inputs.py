"""Arguments for functions with parameters: from 1e-3 to 1e6, in both tails, and on the seams."""

from collections.abc import Sequence

import torch
from torch import Tensor


def log_uniform(count: int, low: float, high: float) -> Tensor:
    return low * (high / low) ** torch.rand(count, dtype=torch.float64)


def mixed(*choices: Tensor) -> Tensor:
    """Each element from one of the choices."""
    count = len(choices[0])
    return torch.stack(choices)[torch.randint(len(choices), (count,)), torch.arange(count)]


def beside(count: int, seams: Sequence[float]) -> Tensor:
    """On a seam, or a thousandth to either side."""
    centers = torch.tensor(seams, dtype=torch.float64)[torch.randint(len(seams), (count,))]
    return centers * (1 + 1e-3 * torch.randint(-1, 2, (count,), dtype=torch.float64))


def signs(count: int) -> Tensor:
    return torch.randint(2, (count,), dtype=torch.float64) * 2 - 1


def parameter(count: int, seams: Sequence[float], high: float = 1e6) -> Tensor:
    """A quarter are exactly integers or half-integers."""
    halves = log_uniform(count, 1, 200).floor() / 2
    anywhere = log_uniform(count, 1e-3, high)
    return mixed(anywhere, log_uniform(count, 1e-3, high), halves, beside(count, seams))


def among_poles(count: int) -> Tensor:
    """Of either sign: tiny, huge, half-whole, or beside a pole of the gamma function."""
    whole = -torch.randint(30, (count,), dtype=torch.float64)
    sizes = mixed(
        log_uniform(count, 1e-20, 1), log_uniform(count, 0.1, 100), log_uniform(count, 1, 1e15)
    )
    beside_pole = whole + signs(count) * log_uniform(count, 1e-14, 0.1)
    return mixed(signs(count) * sizes, -sizes, beside_pole, whole - 0.5)


def pairs_among_poles(count: int) -> list[Tensor]:
    """Independent, or far apart in size, or with a sum that cancels or is on or beside a pole."""
    a = among_poles(count)
    fraction = signs(count) * log_uniform(count, 1e-15, 1)
    to_pole = -a - torch.randint(20, (count,))
    b = mixed(among_poles(count), a * fraction, a * (fraction - 1), to_pole, to_pole + fraction)
    return [a, b.where(b != 0, 1)]


def mixed_points(*choices: Sequence[Tensor]) -> list[Tensor]:
    """Each point, with all its coordinates, from one of the choices."""
    count = len(choices[0][0])
    chosen = torch.randint(len(choices), (count,)), torch.arange(count)
    return [torch.stack(coordinate)[chosen] for coordinate in zip(*choices, strict=True)]


def probability(count: int) -> Tensor:
    far, near = log_uniform(count, 1e-300, 1e-10), log_uniform(count, 1e-10, 0.1)
    return mixed(far, near, torch.rand(count, dtype=torch.float64), 1 - near.flip(0))


def deviations(count: int, seams: Sequence[float]) -> Tensor:
    """Standard deviations from the mean, as far as a normal tail is representable."""
    return signs(count) * mixed(
        log_uniform(count, 0.01, 4), log_uniform(count, 1, 38), beside(count, seams)
    )
