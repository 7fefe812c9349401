"""Programs in plain torch, for timing the drop-in mode.

Each returns the step to repeat, and its docstring names it in the table.
"""

import math
from collections.abc import Callable
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.distributions import Beta, Dirichlet, NegativeBinomial, kl_divergence

Step = Callable[[], object]


def training(loss: Callable[[], Tensor], *parameters: Tensor) -> Step:
    for parameter in parameters:
        parameter.requires_grad_()
    return lambda: torch.autograd.grad(loss(), parameters)


def inference(model: nn.Module, *shape: int) -> Step:
    x = torch.randn(shape)
    return torch.no_grad()(lambda: model(x))


def dirichlet_and_beta_kl() -> Step:
    """Dirichlet and Beta KL, with gradients."""
    q, p, a, b = (torch.rand(512, 100) * 10 + 0.1 for _ in range(4))

    def loss() -> Tensor:
        dirichlet = kl_divergence(Dirichlet(q), Dirichlet(p))
        return dirichlet.sum() + kl_divergence(Beta(a, b), Beta(q, p)).sum()

    return training(loss, q, a, b)


def probit_regression() -> Step:
    """Probit regression."""
    features, labels = torch.randn(50_000, 10), torch.randn(50_000).sign()
    weights = torch.randn(10)
    return training(lambda: -torch.special.log_ndtr(labels * (features @ weights)).sum(), weights)


def kaiser_sinc_bank() -> Step:
    """Building a Kaiser-windowed resampling bank."""
    # From 44.1 kHz to 16 kHz, with 64 zero crossings.
    source, target, crossings, beta = 441, 160, 64, torch.tensor(14.77)
    cutoff = target * 0.95
    width = math.ceil(crossings * source / cutoff)

    def step() -> Tensor:
        taps = torch.arange(-width, width + source) / source
        t = ((taps - torch.arange(target)[:, None] / target) * cutoff).clamp(-crossings, crossings)
        window = torch.i0(beta * (1 - (t / crossings) ** 2).sqrt()) / torch.i0(beta)
        return torch.sinc(t) * window * (cutoff / source)

    return step


def negative_binomial() -> Step:
    """Negative-binomial likelihood, 128 cells by 2,000 genes."""
    decoder = nn.Sequential(nn.Linear(10, 32), nn.ReLU(), nn.Linear(32, 2000))
    latent, log_dispersion = torch.randn(128, 10), torch.randn(2000)
    counts = torch.poisson(torch.rand(128, 2000) * 8)

    def loss() -> Tensor:
        logits = decoder(latent) - log_dispersion
        return -NegativeBinomial(log_dispersion.exp(), logits=logits).log_prob(counts).sum()

    return training(loss, log_dispersion, *decoder.parameters())


def dirichlet_weights(concentration: Tensor) -> Tensor:
    return (concentration.digamma() - concentration.sum(1, keepdim=True).digamma()).exp()


def lda_e_step() -> Step:
    """Variational LDA step, over each document's own words."""
    # Ten rounds on 128 documents of 60 distinct words, with 100 topics of 5,000 words.
    words, counts = torch.randint(5000, (128, 60)), torch.randint(1, 4, (128, 60, 1))
    topics = torch.rand(100, 5000) * 5 + 0.1

    def step() -> Tensor:
        used, mixture = dirichlet_weights(topics).T[words], torch.ones(128, 100)
        for _ in range(10):
            shares = dirichlet_weights(mixture)
            ratios = counts / (used @ shares[..., None])
            mixture = 0.1 + shares * (ratios.mT @ used).squeeze(1)
        return mixture

    return step


def lda_e_step_dense() -> Step:
    """Variational LDA step, dense: mostly matrix products."""
    counts, topics = torch.poisson(torch.full((256, 2000), 0.1)), torch.rand(100, 2000) * 5 + 0.1

    def step() -> Tensor:
        words, mixture = dirichlet_weights(topics), torch.ones(256, 100)
        for _ in range(10):
            shares = dirichlet_weights(mixture)
            mixture = 0.1 + shares * ((counts / (shares @ words)) @ words.T)
        return mixture

    return step


def von_mises() -> Step:
    """Von Mises likelihood, a concentration per sample."""
    angles, means, raw = torch.randn(100_000), torch.randn(100_000), torch.randn(100_000) * 3

    def loss() -> Tensor:
        kappa = nn.functional.softplus(raw)
        return (torch.special.i0e(kappa).log() - kappa * ((angles - means).cos() - 1)).sum()

    return training(loss, means, raw)


def mish_convolution() -> Step:
    """Convolution block with Mish."""
    block = nn.Sequential(
        nn.Conv2d(16, 16, 3, padding=1, bias=False), nn.BatchNorm2d(16), nn.Mish()
    )
    images = torch.randn(8, 16, 32, 32)
    return training(lambda: block(images).sum(), images, *block.parameters())


def angular_spectrum() -> Step:
    """Angular-spectrum propagation of a 512 by 512 field, to a new distance."""
    # Light of 633 nm on a grid of 2 um, through 5 mm. Lengths are in micrometres.
    field, wavelength, distance = torch.randn(512, 512, dtype=torch.complex64), 0.633, 5000.0
    squares = torch.fft.fftfreq(512, d=2.0) ** 2
    axial = 2 * math.pi * (wavelength**-2 - squares[:, None] - squares).sqrt()
    return lambda: torch.fft.ifft2(torch.fft.fft2(field) * torch.exp(1j * distance * axial))


def mixture_e_step() -> Step:
    """E-step of a Gaussian mixture with 8 components."""
    points, means, scales = torch.randn(50_000, 1) * 3, torch.randn(8) * 3, torch.rand(8) + 0.5
    log_weights = torch.randn(8).log_softmax(0)

    def step() -> tuple[Tensor, Tensor]:
        joint = log_weights - scales.log() - 0.5 * ((points - means) / scales) ** 2
        return joint.softmax(1), joint.logsumexp(1).sum()

    return step


def policy() -> nn.Module:
    sizes = (48, 128, 64, 32)
    hidden = [m for pair in pairwise(sizes) for m in (nn.Linear(*pair), nn.ELU())]
    return nn.Sequential(*hidden, nn.Linear(sizes[-1], 12))


def elu_policy() -> Step:
    """ELU network, batch 4,096."""
    return inference(policy(), 4096, 48)


def elu_policy_batch_1() -> Step:
    """ELU network, batch 1."""
    return inference(policy(), 1, 48)


def gelu_transformer() -> Step:
    """GELU transformer block."""
    layer = nn.TransformerEncoderLayer(256, 4, 1024, 0.0, "gelu", batch_first=True)
    tokens = torch.randn(4, 64, 256)
    return training(lambda: layer(tokens).sum(), *layer.parameters())


TARGETS: dict[Callable[[], Step], float] = {
    dirichlet_and_beta_kl: 3,
    mixture_e_step: 3,
    angular_spectrum: 2.5,
    probit_regression: 2.5,
    kaiser_sinc_bank: 2.5,
    negative_binomial: 2,
    lda_e_step: 1.8,
    lda_e_step_dense: 1,
    von_mises: 1.6,
    mish_convolution: 1.4,
    elu_policy: 1.3,
    elu_policy_batch_1: 1,
    gelu_transformer: 1,
}
