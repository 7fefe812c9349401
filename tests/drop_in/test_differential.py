"""Random programs on stock PyTorch and in the drop-in mode. With -m "", PROGRAMS=n runs n each."""

import os

import pytest
import torch

import torch_ext
from tests.drop_in.random_programs import IN_ATEN, SIDE, program, run_program
from tests.sampling import SAMPLE, each_spec, slow

PROGRAMS = int(os.environ.get("PROGRAMS", "2"))
pytestmark = pytest.mark.filterwarnings("ignore")


def on_stock(steps, start):
    return run_program(steps, start, switch=lambda operators: None)


def works(steps, start):
    try:
        on_stock(steps, start)
    except RuntimeError:
        return False
    return True


def what_works_on_stock(steps, start):
    """Without the steps after which stock PyTorch raises, such as an overwrite that it notices."""
    if works(steps, start):
        return steps
    kept = []
    for step in steps:
        kept += [step] * works([*kept, step], start)
    return kept


def traits(tensor):
    return tensor.shape, tensor.stride(), tensor.dtype, tensor.requires_grad, tensor._version


@each_spec(IN_ATEN, quick=SAMPLE.among(IN_ATEN, one_in=3))  # a program calls other operators too
@pytest.mark.parametrize("number", [0, *map(slow, range(1, PROGRAMS))])
def test_the_mode_differs_only_where_it_is_closer(spec, number):
    start = torch.randn(SIDE, SIDE, generator=torch.Generator().manual_seed(number))
    steps = what_works_on_stock(program(f"{spec.name} {number}", spec), start)
    stock, seen_on_stock = on_stock(steps, start)
    reference, _ = on_stock(steps, start.double())
    with torch_ext.enabled():
        torch_ext.rerouted(reset=True)
        ours, seen = run_program(steps, start, switch=torch_ext.enable)

    assert len(steps) >= 6 and seen == seen_on_stock
    for actual, atens, exact in zip(ours, stock, reference, strict=True):
        assert traits(actual) == traits(atens)
        usable = atens.isfinite() & exact.isfinite()
        error, atens_error = ((t - exact).where(usable, 0).abs().max() for t in (actual, atens))
        # Both round each intermediate to float32, each in its own way.
        rounding = 3e-5 * max(1, exact.where(usable, 0).abs().max())
        assert error <= 4 * atens_error + rounding
