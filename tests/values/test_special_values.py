import mpmath as mp
import pytest
import torch

from specs.bounds import SEVERAL_ARGUMENTS
from specs.families.bessel import airy_envelope
from specs.spec import FLOATING
from tests.support import POINTWISE, assert_same_bits, each_dtype, ext, inf


@pytest.mark.parametrize("dtype", FLOATING[:2])
def test_airy_stays_within_its_envelope_past_its_limit(dtype, device):
    exponents = torch.linspace(5, 38 if dtype == torch.float32 else 308, 5000, dtype=torch.float64)
    x = -(10**exponents).to(device, dtype)
    assert (ext.airy_ai(x).abs() <= airy_envelope(x.double()) * (1 + 1e-6)).all()


def slope_through_origin(spec):
    """Zero unless the function passes through the origin."""
    arguments = spec.bind(mp.mpf(0))
    passes = spec.exact(*arguments, **spec.keywords) == 0
    return spec.slope(*arguments, **spec.keywords) if passes else 0


OF_ONE_ARGUMENT = [
    s for s in POINTWISE if s.slope and s.tensor_count == 1 and s.bound != SEVERAL_ARGUMENTS
]
THROUGH_ORIGIN = [s for s in OF_ONE_ARGUMENT if 0 < slope_through_origin(s) < inf]


@each_dtype(THROUGH_ORIGIN)
def test_the_sign_of_zero_is_kept(spec, dtype, device):
    zeros = torch.tensor([0.0, -0.0], dtype=dtype, device=device)
    assert_same_bits(spec.call(spec.ours, zeros), zeros)


@pytest.mark.parametrize("name", ["iv", "ive", "iv_ratio"])
def test_an_odd_order_keeps_the_sign_of_zero(name, device):
    zeros = torch.tensor([0.0, -0.0], device=device)
    assert_same_bits(getattr(ext, name)(zeros.new_tensor(3), zeros), zeros)
