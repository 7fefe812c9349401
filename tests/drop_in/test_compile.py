"""Compiled code in the drop-in mode is as accurate as eager mode."""

from functools import partial

import pytest
import torch
import torch.nn.functional as F
from torch.utils.checkpoint import checkpoint

import torch_ext
from specs.families import SPECS
from specs.inputs import hard_inputs
from specs.spec import DropInGradient
from tests.drop_in.random_programs import IN_ATEN
from tests.sampling import in_batches, one_per_signature, public, slow
from tests.support import run_python


@pytest.fixture(autouse=True)
def _in_the_mode(device):
    torch._dynamo.reset()
    with torch_ext.enabled(cuda=device == "cuda"):
        yield


def assert_within_ulp(actual, expected, ulp, name):
    info = torch.finfo(expected.dtype)
    torch.testing.assert_close(
        actual,
        expected,
        rtol=ulp * info.eps,
        atol=ulp * info.eps * info.tiny,
        equal_nan=True,
        msg=lambda text: f"{name}: {text}",
    )


@in_batches(IN_ATEN, quick=one_per_signature(public(IN_ATEN)))
@pytest.mark.parametrize("grad_mode", [torch.enable_grad, slow(torch.inference_mode)])
def test_every_operator(specs, grad_mode, device):
    def inputs(spec):
        if spec.takes_degrees:
            return spec.tensors((64,), torch.float32, device)
        return [t.to(device) for t in hard_inputs(spec, torch.float32, count=40)]

    arguments = [[t.requires_grad_() for t in inputs(spec)] for spec in specs]

    @grad_mode()
    def function(arguments):
        return [spec.call(spec.aten, *tensors) for spec, tensors in zip(specs, arguments)]  # noqa: B905

    def with_gradients(results):
        if not results[0].requires_grad:
            return [[result] for result in results]
        leaves = [t for tensors in arguments for t in tensors]
        vectors = [torch.ones_like(result) for result in results]
        gradients = iter(torch.autograd.grad(results, leaves, vectors, materialize_grads=True))
        return [[r, *(next(gradients) for _ in a)] for r, a in zip(results, arguments, strict=True)]

    compiled = with_gradients(torch.compile(function, fullgraph=True)(arguments))
    eager = with_gradients(function(arguments))
    for spec, (value, *gradients), (expected, *wanted) in zip(specs, compiled, eager, strict=True):
        assert_within_ulp(value, expected, 4, spec.name)
        if spec.drop_in_gradient is DropInGradient.LOSES_TAILS:
            torch.testing.assert_close(gradients, wanted, rtol=1e-4, atol=1e-6, equal_nan=True)
        else:
            assert_within_ulp(
                torch.stack(gradients or [value]), torch.stack(wanted or [expected]), 16, spec.name
            )


def test_every_factory(device):
    def function():
        factories = [spec for spec in SPECS if spec.is_factory and spec.aten is not None]
        samples = [spec.sample(64, torch.float32, device) for spec in factories]
        return [spec.aten for spec in factories], samples

    operators, samples = function()

    def run():
        return [op(*args, **options) for op, (args, options) in zip(operators, samples)]  # noqa: B905

    for actual, expected in zip(torch.compile(run, fullgraph=True)(), run(), strict=True):
        assert_within_ulp(actual, expected, 1, "a factory")


def hard_cases(x):
    ones = torch.ones_like(x)
    return (
        torch.erf(1e-7 * ones),
        torch.expm1(1e-8 * ones),
        F.elu(-1e-8 * ones, inplace=True),
        torch.i0(x),
        torch.special.ndtr(-9 * ones),
        (5 * ones).to(torch.int8).clamp(-1000, 1000),
        torch.arange(0, 64, device=x.device) * 10**9 + ones.long(),
    )


class HardCases(torch.nn.Module):
    def forward(self, x):
        return hard_cases(x)


def by_aot_compile(x):
    return torch.compile(hard_cases, fullgraph=True).aot_compile(((x,), {}))(x)


def by_aot_inductor(x):
    package = torch._inductor.aoti_compile_and_package(torch.export.export(HardCases(), (x,)))
    with torch_ext.enabled([]):
        return torch._inductor.aoti_load_package(package)(x)


@pytest.mark.parametrize(
    "compiled",
    [
        torch.compile(hard_cases, fullgraph=True),
        slow(torch.compile(torch.inference_mode()(hard_cases), fullgraph=True)),
        slow(torch.inference_mode()(torch.compile(hard_cases, fullgraph=True, dynamic=True))),
        slow(by_aot_compile),
        slow(by_aot_inductor),
    ],
    ids=["plain", "inference inside", "inference outside", "aot_compile", "AOTInductor"],
)
@pytest.mark.filterwarnings("ignore")
def test_every_way_to_compile(compiled, device):
    exact = [1.1283792e-7, 1e-8, -1e-8, 5.1392383e37, 1.1285884e-19, 5]
    *floats, integers = compiled(torch.full((64,), 90.0, device=device))
    assert [t[0].item() for t in floats] == pytest.approx(exact, rel=1e-6, abs=0)
    assert integers.tolist() == [i * 10**9 + 1 for i in range(64)]


@pytest.mark.slow
def test_what_ours_refuses_is_atens():
    def function(x, degrees, small, bound):
        legendre = torch.special.legendre_polynomial_p
        return (
            legendre(x, 200_000) + x,
            legendre(x, degrees) + x,
            torch.polygamma(1001, x.detach() * 1e6),
            F.softplus(x.detach(), beta=0),
            small.clamp(min=bound),
            torch.linspace(-3, 3, 4, dtype=torch.uint8),
        )

    x = torch.tensor([0.3, 0.5], dtype=torch.float64, requires_grad=True)
    inputs = (x, torch.tensor([200_000, 2]), torch.tensor([0], dtype=torch.int8), torch.tensor(300))
    actual = torch.compile(function, fullgraph=True)(*inputs)
    torch_ext.disable()
    torch.testing.assert_close(actual[:5], torch.compile(function)(*inputs)[:5], equal_nan=True)
    assert torch.autograd.grad(actual[0].sum() + actual[1].sum(), x)[0].tolist() == [2, 3.5]


def test_an_input_may_be_overwritten_and_a_pole_masked():
    def function(x):
        h = x * 1
        result = torch.special.ndtr(h) + torch.special.bessel_j0(h)
        h.mul_(2)
        return (result + h + torch.where(x > 0, x.digamma(), 0)).sum()

    x = torch.tensor([-1.0, 1.0], requires_grad=True)
    compiled, eager = (torch.autograd.grad(f(x), x) for f in (torch.compile(function), function))
    torch.testing.assert_close(compiled, eager)


def test_torch_func_inside_compiled_code():
    function = torch.func.vmap(torch.func.grad(torch.special.log_ndtr))
    compiled = torch.compile(function, fullgraph=True)
    assert compiled(torch.tensor([-1e4])).item() == pytest.approx(10000.0001)


def test_a_checkpoint_around_compiled_code_across_a_switch():
    function = torch.compile(lambda t: (torch.special.bessel_j0(t) * t).sin(), backend="aot_eager")
    x = torch.rand(3, requires_grad=True)
    expected = torch.autograd.grad(function(x).sum(), x)
    result = checkpoint(function, x, use_reentrant=False)
    torch_ext.disable()
    torch.testing.assert_close(torch.autograd.grad(result.sum(), x), expected)


@pytest.mark.slow
def test_compiled_code_follows_the_mode(tmp_path):
    """In one process, and through the caches on disk in the next."""
    code = """
import sys, torch, torch_ext
@torch.compile(fullgraph=True)
def function(x):
    return torch.i0(x * 2).log() + torch.special.bessel_j1(x * 0)
x = torch.tensor([45.0], requires_grad=True)
for switch in sys.argv[1:]:
    getattr(torch_ext, switch)()
    result = function(x)
    print(f"{result.item():.2f} {torch.autograd.grad(result, x)[0].item():.2f}")
"""
    run = partial(run_python, "-c", code, TORCHINDUCTOR_CACHE_DIR=str(tmp_path))
    on, off = "86.83 1.99", "inf nan"
    assert run("disable", "enable", "disable", "enable").stdout.splitlines() == [off, on] * 2
    assert run("enable", "disable").stdout.splitlines() == [on, off]
