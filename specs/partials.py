"""First and second partial derivatives, against central differences of the exact function."""

import itertools
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs.spec import Spec

Orders = tuple[int, ...]
STENCILS = ([(0, 1.0)], [(1, 0.5), (-1, -0.5)], [(1, 1.0), (0, -2.0), (-1, 1.0)])


def orders_of(spec: Spec) -> Iterator[Orders]:
    return (o for o in itertools.product(range(3), repeat=spec.tensor_count) if 1 <= sum(o) <= 2)


def central_difference(
    function: Callable[..., mpf], point: Sequence[float], steps: Sequence[mpf], orders: Orders
) -> mpf:
    def term(*stencil: tuple[int, float]) -> mpf:
        moved = (x + k * h for x, (k, _), h in zip(point, stencil, steps, strict=True))
        return function(*moved) * math.prod(weight for _, weight in stencil)

    total = mp.fsum(itertools.starmap(term, itertools.product(*(STENCILS[n] for n in orders))))
    return total / mp.fprod(h**n for h, n in zip(steps, orders, strict=True))


def exact_partials(
    spec: Spec, point: Sequence[float], step_bits: int | None = None
) -> dict[Orders, tuple[float, float]]:
    """Each derivative, and the size of the terms that cancel where it crosses zero.

    That is a hundredth of the derivative of one order less, over the scale of the argument.
    """
    function = spec.centered or spec.exact
    assert function is not None
    step_bits = step_bits or spec.step_bits
    scales = [min(abs(x), 1 - x if 0.5 < x < 1 else math.inf) or 1 for x in point]
    steps = [mp.ldexp(1, mp.mag(scale) - step_bits) for scale in scales]
    derivative = partial(central_difference, cache(function), point, steps)

    def floor(orders: Orders) -> mpf:
        lower = [tuple(n - (i == j) for j, n in enumerate(orders)) for i in range(len(point))]
        pairs = zip(lower, scales, strict=True)
        return max(abs(derivative(o)) / scale for o, scale in pairs if min(o) >= 0) / 100

    # A function may be flat on the scale of a tiny argument, where its differences lose more.
    flat_bits = min(2 * max(0, -mp.mag(min(scales))), 2 * step_bits)
    with mp.workprec(2 * step_bits + 120 + flat_bits):
        return {o: (float(derivative(o)), float(floor(o))) for o in orders_of(spec)}


def by_autograd(spec: Spec, tensors: Sequence[Tensor], orders: Orders) -> Tensor:
    inputs = [t.clone().requires_grad_() for t in tensors]
    result = spec.ours(*inputs)
    for x, order in zip(inputs, orders, strict=True):
        for _ in range(order):
            (result,) = torch.autograd.grad(result.sum(), x, create_graph=True)
    return result.detach()


def partial_errors(
    spec: Spec,
    tensors: Sequence[Tensor],
    beside_zero_crossings: bool = True,
    step_bits: int | None = None,
) -> dict[Orders, Tensor]:
    """Each derivative's error at each element, relative to itself or else to what cancels."""
    exact = [
        exact_partials(spec, p, step_bits) for p in zip(*(t.tolist() for t in tensors), strict=True)
    ]
    errors = {}
    for orders in orders_of(spec):
        wanted, floor = torch.tensor([e[orders] for e in exact], dtype=torch.float64).T
        got = by_autograd(spec, tensors, orders).cpu()
        size = wanted.abs().maximum(floor) if beside_zero_crossings else wanted.abs()
        error = (got - wanted).abs() / size.clamp(1e-300, sys.float_info.max)
        agree = (got == wanted) | (got.isnan() & wanted.isnan())
        errors[orders] = error.nan_to_num(math.inf).masked_fill(agree, 0)
    return errors


def differenceable(spec: Spec, tensors: Sequence[Tensor]) -> list[Tensor]:
    """Without the spec's singular points."""
    return [t[~spec.singular(*tensors)] if spec.singular else t for t in tensors]
