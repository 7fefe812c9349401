"""kaiser_window and logspace against mpmath."""

import mpmath as mp
import pytest
import torch

from specs.accuracy import ulp_error
from specs.spec import FLOATING
from tests.support import ext


def assert_accurate(result, exact):
    bound = 2e-13 / torch.finfo(result.dtype).eps if result.dtype == torch.float64 else 0.52
    assert (
        max(ulp_error(*pair, result.dtype) for pair in zip(result.tolist(), exact, strict=True))
        <= bound
    )


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize("beta", [0, 0.5, -3, 12, 40, 40.1, 100, 2000])
@pytest.mark.parametrize(("length", "periodic"), [(2, False), (41, False), (70, True)])
def test_kaiser_window(length, periodic, beta, dtype, device):
    span = length if periodic else length - 1
    with mp.workprec(120):
        roots = [mp.sqrt(1 - (mp.mpf(2 * i) / span - 1) ** 2) for i in range(length)]
        exact = [mp.besseli(0, beta * root) / mp.besseli(0, beta) for root in roots]
        assert_accurate(
            ext.kaiser_window(length, periodic, beta, dtype=dtype, device=device), exact
        )


def test_kaiser_window_as_in_aten(device):
    for args in [(0,), (1,), (1, False), (9,), (9, False)]:
        torch.testing.assert_close(
            ext.kaiser_window(*args, device=device), torch.kaiser_window(*args, device=device)
        )
    assert ext.kaiser_window(3, False, float("inf"), device=device).tolist() == [0, 1, 0]
    assert ext.kaiser_window(3, False, float("nan"), device=device).isnan().all()


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize(
    ("start", "end", "base"), [(-3, 4.1, 10), (-330, 310, 10), (40, -9.5, 0.3), (0, 1e7, 1 + 1e-6)]
)
def test_logspace(start, end, base, dtype, device):
    with mp.workprec(120):
        exact = [mp.mpf(base) ** (start + (mp.mpf(end) - start) * i / 76) for i in range(77)]
        assert_accurate(ext.logspace(start, end, 77, base, dtype=dtype, device=device), exact)


def test_logspace_has_exact_whole_powers(device):
    def logspace(*args, dtype=torch.float64):
        return ext.logspace(*args, dtype=dtype, device=device).tolist()

    assert logspace(-300, 300, 601) == [float(f"1e{n}") for n in range(-300, 301)]
    assert logspace(0, 18, 19, dtype=torch.int64) == [10**n for n in range(19)]
    assert logspace(0, 3, 7, 100, dtype=torch.int32) == [10**n for n in range(7)]
    assert logspace(0, 3, 4, -2) == [1, -2, 4, -8]
    assert logspace(-1, 1, 3, 0) == [float("inf"), 1, 0]
    with pytest.raises(RuntimeError, match="without overflow"):
        logspace(0, 3, 4, dtype=torch.int8)
