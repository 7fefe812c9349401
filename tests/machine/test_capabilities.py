"""The kernels are chosen at import, so each CPU capability gets a process of its own."""

import json
import zlib
from itertools import product

import pytest
import torch

import torch_ext
from specs.inputs import neighbours, random_bits
from specs.spec import FLOATING, NARROW, Uniform
from tests.sampling import slow
from tests.support import POINTWISE, bits, every_value, run_python
from torch_ext._library import _C
from torch_ext._table import OVERLOADS

SUPPORTED = _C.supported_cpu_capabilities()
OTHERS = [capability for capability in SUPPORTED if capability != torch_ext.cpu_capability()]
TAKE_COMPLEX = {overload.name for overload in OVERLOADS if overload.takes_complex}
KERNEL_TESTS = ["clamp", "elu", "gamma", "hard_cases", "polynomials", "ranges", "windows"]


@pytest.mark.parametrize(
    "requested", ["default", *map(slow, ["avx2", "avx512", "neon", "nonsense"])]
)
def test_the_variable_is_honoured_within_what_the_cpu_has(requested):
    code = "import torch_ext; print(torch_ext.cpu_capability())"
    chosen = run_python("-c", code, ATEN_CPU_CAPABILITY=requested).stdout.strip()
    assert chosen == (requested if requested in SUPPORTED else SUPPORTED[-1])


@pytest.mark.slow
@pytest.mark.parametrize("capability", OTHERS)
def test_kernels(capability):
    """All but test_accuracy.py, whose results carry over by the next test."""
    files = [f"tests/values/test_{name}.py" for name in KERNEL_TESTS] + [
        "tests/calls/test_layouts.py"
    ]
    selection = (
        "not (cuda or sample or past_2_to_the_32 or threads or layouts and (float16 or float64))"
    )
    run_python(
        "-m",
        "pytest",
        "-xq",
        "-n0",
        "-m",
        "",
        "-k",
        selection,
        *files,
        ATEN_CPU_CAPABILITY=capability,
    )


def fingerprints(device="cpu"):
    """Of each operator's values and gradients, on ordinary and extreme inputs."""
    torch.manual_seed(0)
    result = {}
    for spec in POINTWISE:
        for dtype in FLOATING if spec.exact else ():
            # Integer draws alone, so that the inputs do not depend on ATen's own kernels.
            usual = [
                torch.randint(2**20, (3000,)).double() / 2**20 * (a.high - a.low) + a.low
                for a in spec.arguments
                if isinstance(a, Uniform)
            ]
            extremes = torch.cat([random_bits(3000, dtype), neighbours(spec.edges, dtype)])
            if dtype in NARROW and spec.tensor_count == 1:
                extremes = every_value(dtype)
            if dtype in NARROW:  # ATen rounds a double through float on x86-64, and not on aarch64
                usual = [t.float() for t in usual]
            inputs = [
                torch.cat([t.to(dtype), extremes.roll(i)]).to(device).requires_grad_()
                for i, t in enumerate(usual)
            ]
            value = spec.call(spec.ours, *inputs)
            gradients = torch.autograd.grad(value, inputs, torch.ones_like(value))
            everything = torch.cat([value.detach(), *gradients]).cpu()
            result[f"{spec.name} {dtype}"] = zlib.crc32(bits(everything).numpy().tobytes())
    return result | complex_fingerprints(device)


def complex_fingerprints(device):
    result = {}
    for spec, dtype in product(POINTWISE, FLOATING[:2]):
        if spec.is_public and not spec.variant and spec.operator in TAKE_COMPLEX:
            usual = torch.randint(2**20, (3000,)).to(dtype) / 2**16 - 8
            parts = torch.cat([usual, random_bits(3000, dtype), neighbours((), dtype).repeat(9)])
            inputs = [
                torch.complex(*(parts[torch.randperm(len(parts))] for _ in range(2)))
                .to(device)
                .requires_grad_()
                for _ in range(spec.tensor_count)
            ]
            value = spec.call(spec.ours, *inputs)
            gradients = torch.autograd.grad(value, inputs, torch.ones_like(value))
            for i, tensor in enumerate([value.detach(), *gradients]):
                checksum = zlib.crc32(bits(tensor.cpu()).numpy().tobytes())
                result[f"{spec.name} {dtype.to_complex()} {i}"] = checksum
    return result


@pytest.mark.parametrize("capability", OTHERS)
def test_every_capability_gives_the_same_bits(capability):
    code = "import json, tests.machine.test_capabilities as t; print(json.dumps(t.fingerprints()))"
    assert (
        json.loads(run_python("-c", code, ATEN_CPU_CAPABILITY=capability).stdout) == fingerprints()
    )


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
def test_cuda_gives_the_same_bits():
    assert fingerprints("cuda") == fingerprints()
