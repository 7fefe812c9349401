"""The specs that follow from a function's own: its derivatives, and its overloads on numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from specs.bounds import SEVERAL_ARGUMENTS, Bound
from specs.spec import FLOATING, GRAD, Spec


def with_derivatives(specs: Sequence[Spec]) -> list[Spec]:
    """These, and the `_backward` and `_double_backward` of each function of one argument.

    A spec that is written out stands in for the derived one of its name. The derived ones have no
    exact values, since autograd tests those.
    """
    by_name = {spec.name: spec for spec in specs}
    for derived in _derivatives(specs):
        by_name.setdefault(derived.name, derived)
    return list(by_name.values())


def _derivatives(specs: Sequence[Spec]) -> Iterator[Spec]:
    for spec in specs:
        if spec.has_double_backward and not spec.variant:
            x, *parameters = spec.self_first(spec.arguments)
            # ATen's `tanh_backward` and its like take the result, so ours have another name.
            of_input = f"{spec.operator}_input_backward"
            backward = of_input if hasattr(torch.ops.ext, of_input) else f"{spec.operator}_backward"
            yield Spec(backward, (GRAD, x, *parameters), dtypes=FLOATING[:1])
            arguments = (GRAD, GRAD, x, 2, *parameters)
            yield Spec(f"{spec.operator}_double_backward", arguments, dtypes=FLOATING[:1])


def multivariate(spec: Spec) -> list[Spec]:
    """A function that takes only tensors, with its bound, and its derivative in the first."""
    orders = (1, *[0] * (spec.tensor_count - 1))
    arguments = (GRAD, *spec.arguments, *orders)
    backward = Spec(f"{spec.operator}_backward", arguments, dtypes=FLOATING[:1], orders=1)
    return [replace(spec, bound=SEVERAL_ARGUMENTS), backward]


def binary(
    spec: Spec,
    with_numbers: bool = True,
    selector: tuple[int, ...] = (1,),
    bound: Bound = SEVERAL_ARGUMENTS,
) -> list[Spec]:
    """A function of two arguments with its bound, its derivative, and its overloads on numbers.

    `selector` ends the arguments of the backward operator.
    """
    spec = replace(spec, bound=bound)
    first, second = spec.arguments
    numbers = [
        replace(
            spec, arguments=(first.high / 2, second), dtypes=FLOATING[:2], variant="number_first"
        ),
        Spec(
            spec.operator,
            (first, second.high / 2),
            bound=spec.bound,
            dtypes=FLOATING[:1],
            variant="number_second",
            drop_in_gradient=spec.drop_in_gradient,
        ),
    ]
    backward = Spec(
        f"{spec.operator}_backward",
        (GRAD, first, second, *selector),
        dtypes=FLOATING[::2],
        orders=1,
    )
    return [spec, backward, *(numbers if with_numbers else [])]
