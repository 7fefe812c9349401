"""The functions that are within 1 ULP, on many more inputs than mpmath could judge."""

import math
from dataclasses import replace

import pytest
import torch

from specs.bounds import ELEMENTARY
from specs.families import SPEC_BY_NAME
from specs.spec import FLOATING
from tests.support import assert_same_bits, ext, inf
from tools.sweep import Search, sweep

NAMES = [
    "elu",
    "elu.scaled",
    "exp",
    "exp2",
    "expm1",
    "log",
    "log1p",
    "tanh",
    "erf",
    "erfc",
    "erfinv",
    "lgamma",
]


@pytest.mark.parametrize("name", NAMES)
def test_a_million_float32_inputs(name, device):
    error, x = sweep(SPEC_BY_NAME[name], 4099, device)
    assert error <= 1, f"at {x}"


def test_the_sweep_finds_one_wrong_result_in_a_binade():
    wrong = torch.tensor(1.2345678)

    class Planted(Search):
        def ours(self, x):
            result = x.double().tanh().float()
            return result.where(x != wrong, result + 2**-23)

    search = Planted(replace(SPEC_BY_NAME["tanh"], bound=ELEMENTARY), "cpu")
    search.examine_block(torch.tensor(1.0).view(torch.int32).item())
    assert search.at == wrong.item()
    assert 1.5 <= search.error <= 2.5


@pytest.mark.parametrize("dtype", FLOATING[:2])
@pytest.mark.parametrize(("name", "start"), [("tanh", 19.5), ("erf", 6)])
def test_saturation_reaches_one_and_never_passes_it(name, start, dtype, device):
    function = getattr(ext, name)
    x = torch.linspace(0, 40, 100_000, dtype=dtype, device=device)
    assert function(x).max() == 1
    assert (function(x[x >= start]) == 1).all()
    assert_same_bits(function(-x), -function(x))


@pytest.mark.parametrize("dtype", FLOATING[:2])
def test_whole_powers_of_two_are_exact(dtype, device):
    info = torch.finfo(dtype)
    exponents = range(int(math.log2(info.tiny * info.eps)), math.frexp(info.max)[1])
    powers = ext.exp2(torch.tensor(exponents, dtype=dtype, device=device))
    assert powers.tolist() == [math.ldexp(1, k) for k in exponents]


@pytest.mark.parametrize("dtype", FLOATING[:2])
@pytest.mark.parametrize(
    ("name", "inputs", "values"),
    [
        ("exp", [0, -0.0], [1, 1]),
        ("log", [1], [0]),
        ("logit", [0, 0.5, 1], [-inf, 0, inf]),
        ("erfc", [0, -0.0, inf, -inf], [1, 1, 0, 2]),
        ("erfinv", [0, -0.0, 1, -1], [0, -0.0, inf, -inf]),
        ("lgamma", [1, 2, inf], [0, 0, inf]),
        ("selu", [0, -0.0, inf], [0, -0.0, inf]),
    ],
)
def test_exact_values(name, inputs, values, dtype, device):
    x, wanted = (torch.tensor(v, dtype=dtype, device=device) for v in (inputs, values))
    assert_same_bits(getattr(ext, name)(x), wanted)
