"""Fits a von Mises-Fisher distribution in 512 dimensions, where I_255 is easily out of range."""

import torch
from torch import Tensor
from torch.distributions import Categorical
from torch.nn.functional import normalize

import torch_ext

DIMENSIONS = 512
ORDER = DIMENSIONS / 2 - 1


def draw(concentration: float, count: int) -> Tensor:
    """Unit vectors around the first axis, with their cosines drawn from a fine grid."""
    grid = torch_ext.linspace(-0.9999, 0.9999, 20_000)
    logits = concentration * grid + (DIMENSIONS - 3) / 2 * (1 - grid**2).log()
    cosines = grid[Categorical(logits=logits).sample((count, 1))]
    rest = normalize(torch.randn(count, DIMENSIONS - 1)) * (1 - cosines**2).sqrt()
    return torch.cat([cosines, rest], dim=1)


def log_likelihood(log_concentration: Tensor, mean_cosine: Tensor) -> Tensor:
    kappa = log_concentration.exp()
    return kappa * mean_cosine + ORDER * log_concentration - torch_ext.log_iv(ORDER, kappa)


torch.manual_seed(0)
mean_cosine = draw(200, 2000).mean(0).norm()  # to the fitted direction, which is the mean's
log_concentration = torch.tensor(0.0, requires_grad=True)
optimizer = torch.optim.Rprop([log_concentration], lr=0.1, maximize=True)
for _ in range(60):
    optimizer.zero_grad()
    log_likelihood(log_concentration, mean_cosine).backward()
    optimizer.step()

kappa = log_concentration.detach().exp()
fitted_cosine = torch_ext.iv_ratio(ORDER + 1, kappa)
print(f"concentration = {kappa:.1f} (true 200)")
print(f"mean cosine {fitted_cosine:.4f}, and in the data {mean_cosine:.4f}")
