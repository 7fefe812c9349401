import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_flatten, tree_map_only

from specs.families import SPECS
from specs.spec import Ends, Uniform, exact_overload

ROOT = Path(__file__).parents[1]
REGULAR = [spec for spec in SPECS if spec.is_regular]
POINTWISE = [spec for spec in REGULAR if spec.is_pointwise]
FACTORIES = [spec for spec in SPECS if spec.is_factory]
WITH_TENSORS = [s for s in REGULAR if any(isinstance(a, Uniform | Ends) for a in s.arguments)]
INTEGER_OF_SIZE = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}

ext = torch.ops.ext
inf, nan = float("inf"), float("nan")


def each_dtype(specs, among=None):
    cases = [(s, dtype) for s in specs for dtype in s.dtypes if among is None or dtype in among]
    return pytest.mark.parametrize(("spec", "dtype"), cases)


@dataclass
class Call:
    """One overload with sample arguments."""

    op: object
    args: list
    kwargs: dict

    def copy(self):
        return Call(self.op, *tree_map_only(torch.Tensor, torch.clone, (self.args, self.kwargs)))

    @property
    def destination(self):
        return next(filter(torch.is_tensor, [*self.kwargs.values(), *self.args]))

    def run(self):
        return self.op(*self.args, **self.kwargs)


def has_overload(packet, args, kwargs):
    try:
        exact_overload(packet, args, kwargs)
    except RuntimeError:
        return False
    return True


def calls(spec, dtype, device, size=6):
    """The spec's arguments in each form that the operator has."""
    args, options = spec.sample(size, dtype, device)
    out = torch.zeros_like(spec.ours(*args, **options))
    forms = [(spec.ours, args, options)]
    with_out = (spec.ours, args, {**spec.keywords, spec.out_argument: out})
    if spec.is_regular or has_overload(*with_out):
        forms.append(with_out)
    if spec.inplace is not None:
        forms.insert(1, (spec.inplace, spec.self_first(args), dict(spec.keywords)))
    return [Call(exact_overload(*form), *form[1:]).copy() for form in forms]


def of_tensors(op, args, kwargs):
    """The call as a function of its tensor arguments, and those."""

    def function(*tensors):
        remaining = iter(tensors)
        return op(*[next(remaining) if torch.is_tensor(a) else a for a in args], **kwargs)

    return function, tuple(a for a in args if torch.is_tensor(a))


def functions(spec, dtype, device, size=6):
    """The functional form, and the in-place one on a copy, each with sample tensors."""
    args, options = spec.sample(size, dtype, device)
    yield of_tensors(spec.ours, args, options)
    if spec.inplace is not None:

        def in_place(x, *rest):
            """Uses both the returned tensor and the written one, which must be alike."""
            x = x.clone()
            return (spec.inplace(x, *rest, **spec.keywords) + x) / 2

        yield of_tensors(in_place, spec.self_first(args), {})


def every_form(specs, device, in_place=True):
    """What `functions` gives for each spec, as two dictionaries. The tensors require grad."""
    forms, inputs = {}, {}
    for spec in specs:
        names = [spec.name, f"{spec.name} in place"] if in_place else [spec.name]
        for name, (function, tensors) in zip(
            names, functions(spec, torch.float32, device), strict=False
        ):
            forms[name], inputs[name] = function, [t.clone().requires_grad_() for t in tensors]
    return forms, inputs


def gradients_by_name(results, inputs):
    """Of the sum of the results' squares, in one backward pass."""
    leaves, structure = tree_flatten(inputs)
    outputs = list(results.values())
    vectors = [2 * output.detach() for output in outputs]
    return structure.unflatten(
        torch.autograd.grad(outputs, leaves, vectors, materialize_grads=True)
    )


def unless_raised(function, *args):
    """The result, or None."""
    try:
        return function(*args)
    except RuntimeError:
        return None


def layout(tensor):
    """The stride of a dimension with one element means nothing."""
    strides = [s for s, n in zip(tensor.stride(), tensor.shape, strict=True) if n > 1]
    return tensor.shape, tensor.dtype, strides if tensor.numel() else None


def bits(tensor):
    """The bit patterns, with all NaNs alike."""
    if tensor.is_complex():
        tensor = torch.view_as_real(tensor)
    if tensor.is_floating_point():
        tensor = torch.where(tensor.isnan(), nan, tensor)
    return tensor.view(INTEGER_OF_SIZE[tensor.itemsize])


def assert_same_bits(actual, expected, name=""):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), name
    actual, expected = bits(actual), bits(expected)
    if not torch.equal(actual, expected):  # far quicker than what words the failure
        torch.testing.assert_close(actual, expected, rtol=0, atol=0, msg=lambda m: f"{name} {m}")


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


class Recorder(TorchDispatchMode):
    """The operators that a dispatch mode sees."""

    def __init__(self):
        super().__init__()
        self.names = []

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        self.names.append(str(func))
        return func(*args, **(kwargs or {}))
