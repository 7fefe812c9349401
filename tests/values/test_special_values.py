import pytest
import torch

from specs.families.bessel import airy_envelope
from specs.spec import FLOATING
from tests.support import assert_same_bits, ext


@pytest.mark.parametrize("dtype", FLOATING[:2])
def test_airy_stays_within_its_envelope_past_its_limit(dtype, device):
    exponents = torch.linspace(5, 38 if dtype == torch.float32 else 308, 5000, dtype=torch.float64)
    x = -(10**exponents).to(device, dtype)
    assert (ext.airy_ai(x).abs() <= airy_envelope(x.double()) * (1 + 1e-6)).all()


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize(
    "name",
    [
        "i1",
        "i1e",
        "bessel_j1",
        "erf",
        "erfinv",
        "tanh",
        "expm1",
        "log1p",
        "silu",
        "mish",
        "gelu",
        "selu",
        "lambertw",
    ],
)
def test_the_sign_of_zero_is_kept(name, dtype, device):
    zeros = torch.tensor([0.0, -0.0], dtype=dtype, device=device)
    assert_same_bits(getattr(ext, name)(zeros), zeros)


@pytest.mark.parametrize("name", ["iv", "ive", "iv_ratio"])
def test_an_odd_order_keeps_the_sign_of_zero(name, device):
    zeros = torch.tensor([0.0, -0.0], device=device)
    assert_same_bits(getattr(ext, name)(zeros.new_tensor(3), zeros), zeros)
