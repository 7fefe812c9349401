"""Derivatives other than the first of one argument, against differences in mpmath."""

from dataclasses import replace
from functools import partial

import mpmath as mp
import torch

from specs.bounds import OTHER_DERIVATIVES
from specs.spec import Uniform
from tests.bounds import assert_within_bound


def differentiated(function):
    def derivative(*args, position, **keywords):
        x = args[position]
        step = mp.ldexp(abs(x), -50)
        for bits in (200, 1300):  # more, where a tail is added to a constant
            with mp.workprec(bits):
                after, before = (
                    function(*args[:position], x + h, *args[position + 1 :], **keywords)
                    for h in (step, -step)
                )
                if abs(after - before) > mp.ldexp(abs(after), -140):
                    break
        return (after - before) / (2 * step)

    return derivative


def assert_derivative(spec, exact, tensors, position, actual, measured=None):
    """Beside a zero crossing, the error is measured against the values nearby."""
    where = [i for i, a in enumerate(spec.arguments) if isinstance(a, Uniform)][position]
    exact = partial(differentiated(exact), position=where)

    def nearby(*args, **keywords):
        def size(values):
            shifted = [*values[:where], values[where] * 1.01, *values[where + 1 :]]
            return float(
                exact(*(mp.mpf(v) if isinstance(v, float) else v for v in shifted), **keywords)
            )

        columns = [a.tolist() if torch.is_tensor(a) else [a] * len(actual) for a in args]
        return torch.tensor([size(row) for row in zip(*columns, strict=True)], dtype=torch.float64)

    derivative = replace(spec, exact=exact, cancelling=nearby, bound=OTHER_DERIVATIVES)
    assert_within_bound(derivative, tensors, actual, measured)
