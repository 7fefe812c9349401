from dataclasses import replace

import pytest
import torch

from tests.bounds import assert_within_bound
from tests.support import ext, inf, nan
from torch_ext._testing.specs import SPEC_BY_NAME
from torch_ext._testing.specs.polynomials import FAMILIES

every_family = pytest.mark.parametrize("name", FAMILIES)


@every_family
def test_degrees_as_in_aten(name, device):
    x = torch.tensor([-1, -0.3, 0, 0.5, 1, 2], dtype=torch.float64, device=device)
    n = x.new_tensor([-2, -1, -0.5, 0, 1, 2.7, 3, 9])[:, None]
    torch.testing.assert_close(getattr(ext, name)(x, n), getattr(torch.special, name)(x, n))
    assert getattr(ext, name)(x, nan).isnan().all()


@every_family
@pytest.mark.parametrize("degree", [40, 301])
def test_high_degrees(name, degree, device):
    """bfloat16 cannot hold 301, and Hermite's polynomials overflow with a sign."""
    spec = SPEC_BY_NAME[f"{name}.number_second"]
    spec = replace(spec, arguments=(spec.arguments[0], degree))
    for dtype in (torch.float32, torch.bfloat16):
        x = torch.cat(
            [*spec.tensors((12,), dtype), torch.tensor([-inf, -1e30, -9, 9, inf], dtype=dtype)]
        )
        assert_within_bound(spec, [x], getattr(ext, name)(x.to(device), degree))


def test_a_degree_past_the_limit_is_refused(device):
    x = torch.ones(2, device=device)
    for degree in (10**6, x.new_tensor([nan, inf])):
        with pytest.raises(RuntimeError, match="n must be at most 100000"):
            ext.legendre_polynomial_p(x, degree)
