"""Seeded random programs in plain torch, to run on stock PyTorch and in the drop-in mode.

A program is a list of steps. Each reads earlier tensors from a pool, and may add one or overwrite
one. All tensors are square, so that any view of one can stand for any other.
"""

import random
from dataclasses import dataclass, field

import torch
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils.checkpoint import checkpoint

from specs.spec import Uniform
from tests.support import POINTWISE, Recorder

SIDE = 5
IN_ATEN = [spec for spec in POINTWISE if spec.aten is not None and not spec.is_derivative]
# Poles, and points outside many domains.
HOSTILE = [-1.0, 0.0, 1.0, -2.0, 1e30]
VIEWS = [torch.t, lambda x: x[1].expand_as(x), lambda x: x.flip(0), lambda x: x.view(-1).view_as(x)]


@dataclass
class Run:
    """What a program does to the world, and what tools saw of it."""

    switch: object
    seen: list = field(default_factory=list)
    to_overwrite: list = field(default_factory=list)


def has_atens_derivative(spec, position):
    tensors = spec.tensors((1,), torch.float32)
    result = spec.call(spec.aten, *(t.requires_grad_(i == position) for i, t in enumerate(tensors)))
    try:
        return result.requires_grad and bool(torch.autograd.grad(result, tensors[position]))
    except RuntimeError as error:
        assert "not implemented" in str(error)
        return False


def differentiable_in_place(spec):
    """ATen's in-place operator, if it has one whose backward does not raise."""
    if spec.inplace is None or spec.operator in ("asinh", "acosh", "atanh"):
        return None
    return getattr(torch.ops.aten, f"{spec.aten.__name__}_")


def without_gradient(x):
    """By way of integers, since from torch 2.14 make_fx does not keep a detach."""
    return (x * 2.0**52).long().to(x.dtype) / 2.0**52  # loses nothing of a float32 near 1


def operands(spec, rng):
    """A function from the pool to the operator's tensors, well within their usual ranges.

    What ATen cannot differentiate is detached: there the mode is meant to differ.
    """
    ranges = [a for a in spec.arguments if isinstance(a, Uniform)]
    picks = [(rng.random(), has_atens_derivative(spec, i)) for i in range(len(ranges))]

    def make(pool):
        tensors = []
        for usual, (where, differentiable) in zip(ranges, picks, strict=True):
            # At a tie, ATen's clamp loses a gradient. And many results are zero but for rounding,
            # whose sign must not decide a jump in the middle of a range, such as that of sgn.
            x = pick(pool, where) + (len(tensors) + 0.1)
            share = 0.5 + 0.4 * (x if differentiable else without_gradient(x)).sin()
            tensors.append(usual.low + (usual.high - usual.low) * share)
        return tensors

    return make


def pick(pool, where):
    """More often a recent one."""
    return pool[int(where**0.4 * len(pool))]


def squash(x):
    return x / (1 + x * x).sqrt()


def operator(rng, spec=None):
    spec = spec or rng.choice(IN_ATEN)
    make = operands(spec, rng)
    style = rng.choice(["plain", "plain", "masked", "in place", "overwritten"])
    hostile = rng.choice(HOSTILE)
    in_place = differentiable_in_place(spec)

    def step(pool, run):
        tensors = make(pool)
        if style == "masked" and not spec.takes_degrees:
            mask = torch.ones(SIDE, SIDE, dtype=torch.bool).triu()
            tensors[-1] = torch.where(mask, tensors[-1], hostile)
            result = torch.where(mask, spec.call(spec.aten, *tensors), 0)
        elif style == "in place" and in_place:
            result = tensors[0].clone()
            rows = spec.self_first(spec.bind(result[1:], *(t[1:] for t in tensors[1:])))
            in_place(*rows, **spec.keywords)
        else:
            result = spec.call(spec.aten, *tensors)
        pool.append(squash(result))
        if style == "overwritten":
            run.to_overwrite.append(tensors)

    return step


def view(rng):
    where, function = rng.random(), rng.choice(VIEWS)
    return lambda pool, run: pool.append(function(pick(pool, where)))


def product(rng):
    first, second = rng.random(), rng.random()
    return lambda pool, run: pool.append(pick(pool, first) * pick(pool, second).cos())


def overwrite(rng):
    """The inputs of an earlier operator, at any time before the last backward pass."""

    def step(pool, run):
        for tensor in run.to_overwrite.pop() if run.to_overwrite else ():
            tensor.mul_(0.5)

    return step


def switch(rng):
    choice = rng.choice(["all", "all", "none", "none", "some"])
    some = {spec.operator for spec in rng.sample(IN_ATEN, len(IN_ATEN) // 2)}
    return lambda pool, run: run.switch({"all": None, "none": [], "some": some}[choice])


def gradient(rng):
    where = rng.random()

    def step(pool, run):
        total = (pick(pool, where) * pool[0]).sum()
        pool.append(squash(torch.autograd.grad(total, pool[0], create_graph=True)[0]))

    return step


def function_of(steps, run):
    def function(x):
        pool = [x]
        inner = Run(run.switch, run.seen)
        for step in steps:
            step(pool, inner)
        return sum(pool[1:], x.sin())

    return function


def nested(wrap, *kinds):
    """A step that hands a short program to `wrap`."""

    def kind(rng):
        steps = [operator(rng), *(rng.choice([operator, *kinds])(rng) for _ in range(2))]
        where = rng.random()
        return lambda pool, run: pool.append(
            squash(wrap(function_of(steps, run), pick(pool, where), run))
        )

    return kind


def observed(function, x, run):
    with Recorder() as recorder:
        x = x.detach().requires_grad_()
        (result,) = torch.autograd.grad(function(x).sum(), x)
    run.seen.append(recorder.names)
    return result


def by_make_fx(function, x, run):
    graph = make_fx(function)(x.detach())
    run.seen.append(graph.code)
    return graph(x)


def by_jit(function, x, run):
    traced = torch.jit.trace(function, x.detach(), check_trace=False)
    run.seen.append([node.kind() for node in traced.graph.nodes()])
    with torch.jit.optimized_execution(False):
        return traced(x)


def with_hooks(function, x, run):
    shapes = []
    run.seen.append(shapes)
    with torch.autograd.graph.saved_tensors_hooks(
        lambda t: shapes.append(t.shape) or t.detach(), lambda t: t
    ):
        return function(x)


def checkpointed(function, x, run):
    return checkpoint(function, x, use_reentrant=False)


def by_vmap(function, x, run):
    return torch.func.vmap(function)(torch.stack([x, x.t()])).sum(0)


KINDS = [
    *[operator] * 6,
    *[view, product, overwrite, switch, gradient] * 2,
    nested(checkpointed, view),
    nested(checkpointed, switch, nested(checkpointed)),
    nested(lambda f, x, run: torch.func.grad(lambda t: f(t).sum())(x), view, switch, overwrite),
    nested(lambda f, x, run: torch.func.jvp(f, (x.clone(),), (x.cos(),))[1], view, switch),
    nested(by_vmap, view, switch),
    nested(observed, view, switch, overwrite),
    nested(by_make_fx, view),
    nested(by_jit, view),
    nested(with_hooks, view, switch),
]


def program(seed, spec):
    """One that has this operator among its first steps."""
    rng = random.Random(seed)
    steps = [rng.choice(KINDS)(rng) for _ in range(10)]
    steps.insert(rng.randrange(3), operator(rng, spec))
    return steps


def run_program(steps, start, switch):
    """Every tensor that the program makes, the gradient of their sum, and what tools saw."""
    pool = [start.clone().requires_grad_()]
    run = Run(switch)
    for step in steps:
        step(pool, run)
    return [*pool, *torch.autograd.grad(sum(pool).sum(), pool[0])], run.seen
