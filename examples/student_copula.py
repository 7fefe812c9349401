"""Fits a Student-t copula's degrees of freedom and correlation, with Laplace's standard error."""

import math

import torch
from torch import Tensor
from torch.distributions import Chi2, StudentT

import torch_ext


def negative_log_likelihood(parameters: Tensor, ranks: Tensor) -> Tensor:
    df, rho = parameters[0].exp(), parameters[1].tanh()
    t = torch_ext.stdtrit(df, ranks)
    form = (t.square().sum(1) - 2 * rho * t.prod(1)) / (1 - rho**2)
    joint = -math.log(2 * math.pi) - (1 - rho**2).log() / 2 - (df / 2 + 1) * (form / df).log1p()
    return StudentT(df).log_prob(t).sum() - joint.sum()


torch.manual_seed(0)
torch.set_default_dtype(torch.float64)
normal = torch.randn(5000, 2) @ torch.tensor([[1, 0.6], [0, 0.8]])
ranks = torch_ext.stdtr(4, normal / (Chi2(torch.tensor(4.0)).sample((5000, 1)) / 4).sqrt())

parameters = torch.tensor([3.0, 0.0], requires_grad=True)
optimizer = torch.optim.Rprop([parameters], lr=0.1)
for _ in range(60):
    optimizer.zero_grad()
    negative_log_likelihood(parameters, ranks).backward()
    optimizer.step()

hessian = torch.func.hessian(negative_log_likelihood)(parameters.detach(), ranks)
df, rho = parameters[0].exp().item(), parameters[1].tanh().item()
print(f"df = {df:.2f} +- {df * hessian.inverse()[0, 0].sqrt():.2f} (true 4)")
print(f"correlation {rho:.2f} (true 0.6)")
