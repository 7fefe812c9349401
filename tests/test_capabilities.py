"""The kernels are chosen at import, so each CPU capability gets a process of its own."""

import pytest

import torch_ext
from tests.support import run_python
from torch_ext._library import _C

SUPPORTED = _C.supported_cpu_capabilities()
KERNEL_TESTS = ["accuracy", "clamp", "elu", "hard_cases", "layouts", "ranges"]


@pytest.mark.parametrize("requested", ["default", "avx2", "avx512", "neon", "nonsense"])
def test_the_variable_is_honoured_within_what_the_cpu_has(requested):
    code = "import torch_ext; print(torch_ext.cpu_capability())"
    chosen = run_python("-c", code, ATEN_CPU_CAPABILITY=requested).stdout.strip()
    assert chosen == (requested if requested in SUPPORTED else SUPPORTED[-1])


@pytest.mark.parametrize("capability", [c for c in SUPPORTED if c != torch_ext.cpu_capability()])
def test_kernels(capability):
    files = [f"tests/test_{name}.py" for name in KERNEL_TESTS]
    selection = "not cuda and not past_2_to_the_32"
    run_python("-m", "pytest", "-xq", "-k", selection, *files, ATEN_CPU_CAPABILITY=capability)
