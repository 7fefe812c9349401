import os
import re
import sys
from pathlib import Path

import pytest
import torch

import torch_ext
from tests.support import ext, run_python

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def asked_for_huge_pages(tensor):
    middle = tensor.data_ptr() + tensor.nbytes // 2
    maps = Path("/proc/self/smaps").read_text()
    for start, end, flags in re.findall(r"^(\w+)-(\w+) .*?^VmFlags:(.*?)$", maps, re.S | re.M):
        if int(start, 16) <= middle < int(end, 16):
            return "hg" in flags.split()
    raise LookupError(middle)


@pytest.mark.skipif(
    not Path("/sys/kernel/mm/transparent_hugepage").exists(), reason="no huge pages"
)
@pytest.mark.parametrize("enabled", [True, False])
def test_huge_pages_switch(enabled):
    before = torch_ext.huge_pages_enabled()
    torch_ext.set_huge_pages(enabled)
    try:
        size = 1 << 24  # past malloc's threshold, so that the mapping is new
        x = torch.ones(size)
        for fresh in (ext.elu(x), ext.elu(x[:1].expand(size)), ext.arange(size)):
            assert asked_for_huge_pages(fresh) == enabled
        assert not asked_for_huge_pages(ext.elu(x, out=x))
    finally:
        torch_ext.set_huge_pages(before)


def test_huge_pages_variable():
    code = "import torch_ext; print(torch_ext.huge_pages_enabled())"
    assert run_python("-c", code, TORCH_EXT_HUGE_PAGES="0").stdout == "False\n"


@linux_only
@pytest.mark.skipif(os.cpu_count() < 2, reason="one core")
def test_set_num_threads_is_obeyed():
    code = """
import os, torch, torch_ext
torch.set_num_threads(1)
x = torch.rand(1 << 20)
for threads in (1, 3):
    torch.set_num_threads(threads)
    started = len(os.listdir("/proc/self/task"))
    torch.ops.ext.i0(x)
    print(len(os.listdir("/proc/self/task")) - started)
"""
    assert run_python("-c", code).stdout.split() == ["0", "2"]


def test_another_torch_is_refused_before_the_library_loads():
    code = """
import sys, torch
torch.__version__ = "2.5.1"
try:
    import torch_ext
except ImportError as error:
    print(error, "torch_ext._C" in sys.modules)
"""
    assert re.fullmatch(
        r"torch_ext was built for .* but torch 2.5.1 .* False\n", run_python("-c", code).stdout
    )
