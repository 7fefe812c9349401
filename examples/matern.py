"""Fits a Matérn kernel's smoothness to draws from a Gaussian process, by gradient descent."""

import math

import torch
from torch import Tensor
from torch.distributions import MultivariateNormal

import torch_ext


def process(points: Tensor, smoothness: Tensor, length: Tensor) -> MultivariateNormal:
    identity = torch.eye(len(points))
    # The kernel is 1 at distance 0, where its formula is 0 times infinity.
    distances = (points[:, None] - points).abs() + identity
    z = (2 * smoothness).sqrt() * distances / length
    log_norm = (1 - smoothness) * math.log(2) - torch_ext.lgamma(smoothness)
    kernel = (log_norm + smoothness * z.log() + torch_ext.log_kv(smoothness, z)).exp()
    return MultivariateNormal(torch.zeros(len(points)), kernel.where(identity == 0, 1 + 1e-6))


torch.manual_seed(0)
torch.set_default_dtype(torch.float64)
points = torch.rand(60) * 10
draws = process(points, torch.tensor(1.5), torch.tensor(1.0)).sample((30,))

logarithms = torch.tensor([0.5, 2.0]).log().requires_grad_()
optimizer = torch.optim.Adam([logarithms], lr=0.05)
for _ in range(200):
    optimizer.zero_grad()
    (-process(points, *logarithms.exp()).log_prob(draws).mean()).backward()
    optimizer.step()
print("smoothness = {:.2f} (true 1.5), length = {:.2f} (true 1)".format(*logarithms.exp().tolist()))
