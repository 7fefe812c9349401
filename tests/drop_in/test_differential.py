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


def errors(results, stock, reference):
    """The largest of each tensor, where stock PyTorch is finite."""
    distances = [
        (actual - exact).where(atens.isfinite() & exact.isfinite(), 0).abs().max()
        for actual, atens, exact in zip(results, stock, reference, strict=True)
    ]
    return torch.stack(distances)


def errors_on_stock(steps, start):
    stock, reference = (on_stock(steps, t)[0] for t in (start, start.double()))
    return errors(stock, stock, reference)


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
    assert list(map(traits, ours)) == list(map(traits, stock))
    # Both round each intermediate to float32, each in its own way.
    sizes = errors([torch.zeros_like(t) for t in stock], stock, reference)
    excess = errors(ours, stock, reference) - 3e-5 * sizes.clamp_min(1)
    atens = errors(stock, stock, reference)
    # Where a program magnifies roundings, ATen's error varies fortyfold between starts a few ULP
    # apart. So one lucky run of ATen's is not the measure.
    for nudge in range(1, 4):
        if not (excess <= 4 * atens).all():
            atens = atens.maximum(errors_on_stock(steps, start * (1 + nudge * 2**-20)))
    assert (excess <= 4 * atens).all()
