import gc

import pytest
import torch

import torch_ext  # noqa: F401  (registers the operators)
from tests.bounds import MEASURING
from tests.sampling import SAMPLE, WHOLE, slow

torch.set_num_threads(1)  # the tests themselves run in parallel
# Compilers and pytest make millions of lasting objects, and each full collection visits them all.
gc.set_threshold(100_000)

DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]


@pytest.fixture(params=DEVICES)
def device(request):
    return request.param


@pytest.fixture(params=[WHOLE] if MEASURING else [SAMPLE, slow(WHOLE)])
def share(request):
    """A test that takes this runs on a sample of its inputs, and in the slow run on all."""
    return request.param


@pytest.fixture(autouse=True)
def _seeded():
    # torch.manual_seed formats a stack trace for each kind of device that is not started.
    torch.default_generator.manual_seed(0)
    if "cuda" in DEVICES:
        torch.cuda.manual_seed_all(0)


@pytest.fixture
def threads():
    """torch.set_num_threads, undone after the test."""
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


def pytest_itemcollected(item):
    """Lets `-k erf` find the batches that hold erf."""
    if "specs" in item.fixturenames:
        item.extra_keyword_matches.update(spec.name for spec in item.callspec.params["specs"])


def pytest_collection_finish():
    gc.freeze()


def pytest_make_parametrize_id(val):
    return (
        str(val).removeprefix("torch.")
        if isinstance(val, torch.dtype)
        else getattr(val, "name", None)
    )
