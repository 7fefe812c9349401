import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from torch_ext._testing.specs import SPECS

ROOT = Path(__file__).parents[1]
POINTWISE = [spec for spec in SPECS if not spec.is_factory]
FACTORIES = [spec for spec in SPECS if spec.is_factory]
INTEGER_OF_SIZE = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}

ext = torch.ops.ext
inf, nan = float("inf"), float("nan")


def each_dtype(specs, among=None):
    cases = [(s, dtype) for s in specs for dtype in s.dtypes if among is None or dtype in among]
    return pytest.mark.parametrize(("spec", "dtype"), cases)


def bits(tensor):
    """The bit patterns, with all NaNs alike."""
    if tensor.is_complex():
        tensor = torch.view_as_real(tensor)
    if tensor.is_floating_point():
        tensor = torch.where(tensor.isnan(), nan, tensor)
    return tensor.view(INTEGER_OF_SIZE[tensor.itemsize])


def assert_same_bits(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    torch.testing.assert_close(bits(actual), bits(expected), rtol=0, atol=0)


def random_bits(count, dtype):
    """Numbers of every magnitude, subnormal and non-finite ones too."""
    return torch.randint(0, 256, (count * dtype.itemsize,), dtype=torch.uint8).view(dtype)


def every_value(dtype):
    return torch.arange(-(2**15), 2**15, dtype=torch.int16).view(dtype)


def run_python(*arguments, check=True, **environment):
    process = subprocess.run(
        [sys.executable, *arguments],
        cwd=ROOT,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert not (check and process.returncode), process.stdout + process.stderr
    return process
