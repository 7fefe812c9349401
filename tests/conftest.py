import pytest
import torch

import torch_ext  # noqa: F401  (registers the operators)

torch.set_num_threads(1)  # the tests themselves run in parallel

DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]


@pytest.fixture(params=DEVICES)
def device(request):
    return request.param


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


@pytest.fixture
def threads():
    """torch.set_num_threads, undone after the test."""
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


def pytest_make_parametrize_id(val):
    return (
        str(val).removeprefix("torch.")
        if isinstance(val, torch.dtype)
        else getattr(val, "name", None)
    )
