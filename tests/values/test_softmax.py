"""Softmax and its kin, against NumPy's long double and against ATen."""

import itertools
import json
import math
import random
import zlib

import numpy as np
import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.autograd import gradcheck, gradgradcheck

import torch_ext
from specs.accuracy import spacing
from specs.families import SPEC_BY_NAME
from specs.spec import FLOATING, NARROW
from tests.layouts import scatter
from tests.machine.test_capabilities import OTHERS
from tests.support import assert_same_bits, bits, ext, inf, layout, nan, run_python

NAMES = ["softmax", "log_softmax", "logsumexp", "logcumsumexp"]
# Around a register, a pack, a block of a sum and a tile.
LENGTHS = [1, 2, 3, 5, 8, 10, 17, 33, 63, 65, 129, 300, 1100]

every_function = pytest.mark.parametrize("name", NAMES)
every_dtype = pytest.mark.parametrize("dtype", FLOATING)


def long_double(tensor):
    return tensor.double().cpu().numpy().astype(np.longdouble)


def exact(name, x):
    """Along the last dimension, with the size of the terms that may cancel."""
    x = long_double(x)
    if name == "logcumsumexp":
        result, top = np.logaddexp.accumulate(x, -1), np.maximum.accumulate(x, -1)
        return result, np.maximum(abs(top), result - top)
    top = x.max(-1, keepdims=True)
    terms = np.exp(x - top)
    if name == "softmax":
        return terms / terms.sum(-1, keepdims=True), 0
    log_sum = np.log1p(np.sort(terms, -1)[..., :-1].sum(-1, keepdims=True))
    if name == "log_softmax":
        return x - top - log_sum, 0
    return (top + log_sum)[..., 0], np.maximum(abs(top), log_sum)[..., 0]


def errors(actual, expected, cancelling=0):
    magnitudes = torch.from_numpy(np.maximum(abs(expected), cancelling).astype(np.float64))
    return abs(long_double(actual) - expected) / long_double(spacing(magnitudes, actual.dtype))


def logits(rows, length, dtype):
    """Rows of every spread, down to subnormal results, and far from zero."""
    generator = torch.Generator().manual_seed(length)
    spreads = torch.tensor([1e-3, 0.3, 1, 3, 10, 30, 200]).repeat(rows)[:rows, None]
    centers = torch.tensor([0, 0, -5, 70, -300, 2000]).repeat(rows)[:rows, None]
    noise = torch.randn(rows, length, dtype=torch.float64, generator=generator)
    return (centers + spreads * noise).to(dtype)


@every_function
@every_dtype
def test_accuracy(name, dtype, device, share):
    ours, atens = [], []
    for length in LENGTHS:
        x = logits(42 * (share.count(4000) // length + 1), length, dtype).to(device)
        expected, cancelling = exact(name, x)
        if dtype in NARROW:  # rounded from a float32, whose ULP the cancelling terms have
            cancelling = cancelling * 2.0**-4
        ours.append(errors(getattr(torch_ext, name)(x, -1), expected, cancelling).ravel())
        atens.append(errors(getattr(torch, name)(x, -1), expected, cancelling).ravel())
    ours, atens = np.concatenate(ours), np.concatenate(atens)
    assert ours.max() <= SPEC_BY_NAME[name].bound.in_ulp(dtype)
    assert ours.max() <= max(atens.max(), 0.51) and ours.mean() <= atens.mean() * 1.01


@pytest.mark.parametrize("name", NAMES[:3])
@pytest.mark.parametrize("dtype", FLOATING[:2])
@pytest.mark.parametrize("spread", [0.01, 1])
def test_beside_aten_where_it_is_at_its_best(name, dtype, spread, device):
    """With a small spread, it loses little in subtracting the maximum."""
    for length in (2, 10, 1000):
        x = spread * torch.randn(20_000 // length + 500, length, dtype=dtype, device=device)
        ours, atens = (errors(getattr(m, name)(x, -1), *exact(name, x)) for m in (torch_ext, torch))
        assert ours.mean() <= 1.1 * atens.mean(), length


@every_function
@pytest.mark.parametrize("dtype", FLOATING[:2])
def test_the_error_does_not_grow_with_the_row(name, dtype, device):
    """Equal terms are all rounded the same way, and a ramp moves the maximum at every step."""
    count = 2**20 + 3
    index = np.arange(count, dtype=np.longdouble)
    if name == "logcumsumexp":
        step = np.longdouble(2.0**-13)
        x = torch.arange(count, dtype=dtype, device=device) * float(step)
        expected = index * step + np.log(np.expm1(-(index + 1) * step) / np.expm1(-step))
    else:
        x = torch.full((count,), -0.3, dtype=dtype, device=device)
        x[5] = 0
        total = 1 + (count - 1) * np.exp(long_double(x[0]))
        logarithm = np.log(total)
        expected = np.array([logarithm]) if name == "logsumexp" else long_double(x) - logarithm
        expected = np.exp(long_double(x)) / total if name == "softmax" else expected
    assert errors(getattr(torch_ext, name)(x, 0), expected).max() <= 3


@every_dtype
def test_exact_cases(dtype, device):
    def tensor(values):
        return torch.tensor(values, dtype=dtype, device=device)

    lowest = torch.finfo(dtype).min
    assert torch_ext.softmax(tensor([3.7] * 4), 0).tolist() == [0.25] * 4
    assert torch_ext.softmax(tensor([lowest, 0.3, -inf]), 0).tolist() == [0, 1, 0]
    assert torch_ext.softmax(tensor([lowest, lowest]), 0).tolist() == [0.5, 0.5]
    assert torch_ext.log_softmax(tensor([0.3] + [-inf] * 999), 0)[:2].tolist() == [0, -inf]
    assert torch_ext.logsumexp(tensor([-lowest, lowest]), 0).item() == -lowest
    assert torch_ext.logcumsumexp(tensor([1e-4, -inf]), 0).equal(tensor([1e-4, 1e-4]))


def test_a_nearly_certain_class_keeps_its_digits(device):
    """ATen gives 0 for both."""
    x = torch.tensor([0.0, -30.0], device=device, requires_grad=True)
    loss = -torch_ext.log_softmax(x, 0)[0]
    expected = [math.exp(-30), -math.exp(-30), math.exp(-30)]
    assert [loss.item(), *torch.autograd.grad(loss, x)[0].tolist()] == pytest.approx(
        expected, rel=3e-6, abs=0
    )


def test_the_gradient_of_logsumexp_far_from_zero(device):
    """ATen gives 1 for each."""
    x = torch.full((4,), -1e30, device=device, requires_grad=True)
    assert torch.autograd.grad(torch_ext.logsumexp(x, 0), x)[0].tolist() == [0.25] * 4


@every_function
@every_dtype
@pytest.mark.parametrize("padding", [0, 70])
def test_special_values_are_atens(name, dtype, padding, device):
    rows = torch.tensor(list(itertools.product([-inf, inf, nan, 0.5, -0.0], repeat=3)))
    x = torch.nn.functional.pad(rows, (0, padding), value=-inf).to(device, dtype)
    expected = getattr(torch, name)(x.double(), 1).to(dtype)
    torch.testing.assert_close(getattr(torch_ext, name)(x, 1), expected, equal_nan=True)
    if name != "logcumsumexp":  # where ATen's gradient is NaN at any mask
        gradients = [
            torch.func.grad(lambda t, f=f: f(t, 1).sum())(x.double())
            for f in (getattr(torch_ext, name), getattr(torch, name))
        ]
        torch.testing.assert_close(*gradients, equal_nan=True)


@every_function
def test_a_masked_row_without_a_gradient_gets_zero(name, device):
    x = torch.tensor([[-inf, -inf, -inf], [0, -inf, 1]], device=device, requires_grad=True)
    result = getattr(torch_ext, name)(x, 1)
    (gradient,) = torch.autograd.grad(result[1].flatten()[-1], x)
    assert gradient[0].tolist() == [0, 0, 0] and gradient[1, 1] == 0 and gradient[1, 0] != 0


def value_and_gradient(name, x, vector, dim):
    x = x.detach().requires_grad_()
    result = getattr(torch_ext, name)(x, dim)
    if name == "logsumexp":
        result, vector = result.unsqueeze(dim), vector.narrow(dim, 0, 1)
    return torch.cat([result.detach(), torch.autograd.grad(result, x, vector)[0]], dim)


@every_function
@every_dtype
def test_gradients(name, dtype, device):
    """From the same rounded result as ours, where the function saves that."""
    for length in (3, 40, 1100):
        x = logits(84, length, dtype).to(device)
        vector = torch.randn_like(x)
        ours = value_and_gradient(name, x, vector, 1)
        g, y, wide = vector.double(), ours[:, :length].double(), x.double()
        if name == "softmax":
            terms = y * g, y * (g * y).sum(1, keepdim=True), y * (g * y).abs().sum(1, keepdim=True)
        elif name == "log_softmax":
            terms = g, y.exp() * g.sum(1, keepdim=True), y.exp() * g.abs().sum(1, keepdim=True)
        elif name == "logsumexp":
            terms = g[:, :1] * wide.softmax(1), 0, 0
        else:
            wide.requires_grad_()
            sums = wide.logcumsumexp(1)
            terms = [torch.autograd.grad(sums, wide, v, True)[0] for v in (g, 0 * g, g.abs())]
        expected, size = terms[0] - terms[1], terms[0].abs() + terms[2]
        rounding = spacing(expected.abs(), dtype) * (0.51 if dtype in NARROW else 4)
        allowed = rounding + size * (1e-10 if dtype == torch.float64 else 5e-7) + 1e-320
        assert ((ours[:, -length:] - expected).abs() <= allowed).all(), length


@every_function
@every_dtype
def test_bits_do_not_depend_on_the_layout_or_the_threads(name, dtype, device, threads):
    rng = random.Random(name)
    for length in [*LENGTHS, 40_000]:
        rows = 3 if length > 2000 else 150
        x = logits(rows, length, dtype).to(device)
        x[torch.rand_like(x) < 0.1] = -inf
        x[1, -1], x[2, 0] = (inf, nan) if rows > 3 else (0, 1)
        vector = torch.randn_like(x)
        threads(1)
        expected = value_and_gradient(name, x, vector, 1)
        threads(3 if length > 200 else 1)
        for row in (0, 1, rows - 1):
            assert_same_bits(value_and_gradient(name, x[row], vector[row], 0), expected[row])
        assert_same_bits(value_and_gradient(name, scatter(x, rng), vector, 1), expected)
        for inner in {3, rows // 3, rows}:
            turned = [t.view(-1, inner, length).mT.contiguous() for t in (x, vector)]
            assert_same_bits(value_and_gradient(name, *turned, 1).mT.flatten(0, 1), expected)


def fingerprints(device="cpu"):
    result = {}
    for name, dtype, length in itertools.product(NAMES, FLOATING, LENGTHS):
        generator = torch.Generator().manual_seed(length)
        draws = torch.randint(-(2**20), 2**20, (2, 70, length), generator=generator)
        x, vector = (draws / 2**20 * 2.0 ** (torch.arange(70)[:, None] % 9)).to(device, dtype)
        x[-1, -1], x[-2, 0], x[-3], x[-4, 1:] = inf, nan, -inf, -inf
        everything = bits(value_and_gradient(name, x, vector, 1).cpu())
        result[f"{name} {dtype} {length}"] = zlib.crc32(everything.numpy().tobytes())
    return result


@pytest.mark.parametrize("capability", OTHERS)
def test_every_capability_gives_the_same_bits(capability):
    code = "import json, tests.values.test_softmax as t; print(json.dumps(t.fingerprints()))"
    printed = run_python("-c", code, ATEN_CPU_CAPABILITY=capability).stdout
    assert json.loads(printed) == fingerprints()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
def test_cuda_gives_the_same_bits():
    assert fingerprints("cuda") == fingerprints()


@pytest.mark.parametrize("keepdim", [False, True])
@pytest.mark.parametrize("dim", [[0], [2], [0, 1], [3, 1], [0, 2, -1], [0, 1, 2, 3]], ids=str)
def test_several_dimensions(dim, keepdim, device):
    rng = random.Random(str(dim))
    x = torch.randn(3, 4, 2, 5, dtype=torch.float64, device=device)
    expected = torch_ext.logsumexp(x, dim, keepdim)
    torch.testing.assert_close(expected, x.logsumexp(dim, keepdim))
    for _ in range(8):
        scattered = scatter(x, rng)
        actual = torch_ext.logsumexp(scattered, dim, keepdim)
        assert_same_bits(actual, expected)
        with FakeTensorMode() as mode:
            assert layout(ext.logsumexp(mode.from_tensor(scattered), dim, keepdim)) == layout(
                actual
            )

    def function(t):
        return torch_ext.logsumexp(t, dim, keepdim)

    assert_same_bits(torch.func.vmap(function, 2)(torch.stack([x, x], 2))[1], expected)
    inputs = (scattered.requires_grad_(),)
    assert gradcheck(function, inputs, check_forward_ad=True, fast_mode=True)
    assert gradgradcheck(function, inputs, check_fwd_over_rev=True, fast_mode=True)


def test_no_dimensions_mean_all(device):
    x = torch.randn(3, 4, device=device)
    assert_same_bits(torch_ext.logsumexp(x, []), torch_ext.logsumexp(x.flatten(), 0))


@every_function
@pytest.mark.parametrize("shape", [(), (0,), (0, 40), (40, 0), (2, 0, 3)], ids=str)
def test_empty_and_0d_tensors(name, shape, device):
    ours = getattr(torch_ext, name)
    x = torch.full(shape, 2.0, device=device, requires_grad=True)
    for dim in {0, -1, len(shape) // 2}:
        actual, expected = ours(x, dim), getattr(torch, name)(x, dim)
        assert_same_bits(actual + 0, expected + 0)
        torch.testing.assert_close(*(torch.autograd.grad(y.sum(), x) for y in (actual, expected)))
        assert_same_bits(torch.func.vmap(ours, (0, None))(x.expand(2, *shape), dim)[1], actual)


@every_function
def test_the_third_derivative(name, device):
    x = torch.randn(2, 4, dtype=torch.float64, device=device)
    results = []
    for function in (getattr(torch_ext, name), getattr(torch, name)):
        hessian = torch.func.hessian(lambda t, f=function: f(t, 1).square().sum())
        results.append(torch.func.jacrev(hessian)(x))
    torch.testing.assert_close(*results)


@every_function
def test_out(name, device):
    ours = getattr(torch_ext, name)
    x = torch.randn(70, 70, device=device)
    expected = ours(x, 1)
    strided = x.new_empty(*expected.shape, 2)[..., 0]
    assert_same_bits(ours(x, 1, out=strided), expected)
    for view in (torch.detach, torch.t):
        written = x.clone()
        out = written[0] if name == "logsumexp" else view(written)
        assert_same_bits(ours(written, 1, out=out), expected)


@every_function
def test_bad_input(name, device):
    ours = getattr(torch_ext, name)
    x = torch.ones(2, 3, device=device)
    out = torch.zeros_like(ours(x, 1))
    with pytest.raises(IndexError, match="Dimension out of range"):
        ours(x, 2, out=out)
    with pytest.raises(RuntimeError, match="can't be cast"):
        ours(x, 1, out=out.long())
    with pytest.raises(RuntimeError, match="more than one element"):
        ours(x, 1, out=out[:1].expand_as(out))
    with pytest.raises(NotImplementedError, match="dtype complex64"):
        ours(x.cfloat(), 1)
    assert not out.any()


def test_operands_must_agree():
    x = torch.ones(2, 3)
    with pytest.raises(RuntimeError, match="grad_output must have the shape"):
        ext._softmax_backward_data(x[:1], x, 1, x.dtype)
    with pytest.raises(RuntimeError, match="grad_output must have the shape"):
        ext.logsumexp_backward(x, x, [1])
    with pytest.raises(RuntimeError, match="expected scalar type"):
        ext._log_softmax_backward_data(x, x.double(), 1, x.dtype)
    with pytest.raises(RuntimeError, match="multiple times"):
        torch_ext.logsumexp(x, (1, -1))


def test_dtypes(device):
    integers = torch.arange(3, device=device)
    assert_same_bits(torch_ext.logsumexp(integers, 0), torch_ext.logsumexp(integers.float(), 0))
    assert_same_bits(
        torch_ext.softmax(integers, 0, torch.float64), torch_ext.softmax(integers.double(), 0)
    )
    with pytest.raises(NotImplementedError, match="dtype int64"):
        torch_ext.softmax(integers, 0)


def test_the_mode_keeps_atens_graph_and_reroutes_its_kernels(device):
    x = torch.randn(5, 10, device=device, requires_grad=True)
    target = torch.arange(5, device=device)
    expected = torch.nn.functional.cross_entropy(x, target)
    torch_ext.rerouted(reset=True)
    with torch_ext.enabled(cuda=device == "cuda"):
        actual = torch.nn.functional.cross_entropy(x, target)
        gradient = torch.autograd.grad(actual, x)
        assert x.softmax(1).grad_fn.name() == "SoftmaxBackward0"
    assert torch_ext.rerouted(reset=True) == {"log_softmax": 2, "softmax": 1}
    torch.testing.assert_close((actual, gradient), (expected, torch.autograd.grad(expected, x)))


@pytest.mark.parametrize(("length", "is_ours"), [(8, False), (10, True), (64, True)])
def test_the_mode_leaves_aten_the_backward_passes_that_it_is_quicker_at(length, is_ours):
    x = torch.rand(3, length)
    torch_ext.rerouted(reset=True)
    with torch_ext.enabled():
        torch._softmax_backward_data(x, x, 1, x.dtype)
    assert bool(torch_ext.rerouted(reset=True)) == is_ours


@every_function
def test_the_mode_against_stock(name, device, share):
    rng = random.Random(name)

    def run(x, vector, dim):
        x = x.detach().requires_grad_()
        result = getattr(torch, name)(x, dim)
        loss = (result * (vector.sum(dim) if name == "logsumexp" else vector)).square().sum()
        (gradient,) = torch.autograd.grad(loss, x, create_graph=True)
        tensors = (result, gradient, torch.autograd.grad((gradient * vector).sum(), x)[0])
        return tensors, (result.grad_fn.name(), *map(layout, tensors))

    for _ in range(share.count(80)):
        shape = [rng.choice(LENGTHS[:8]) for _ in range(rng.randint(1, 3))]
        x, vector = (scatter(t, rng) for t in torch.randn(2, *shape, device=device).double())
        dim = rng.randrange(len(shape))
        expected, traits = run(x, vector, dim)
        torch_ext.rerouted(reset=True)
        with torch_ext.enabled(cuda=device == "cuda"):
            actual, seen = run(x, vector, dim)
        assert name in torch_ext.rerouted() and seen == traits, (shape, dim)
        torch.testing.assert_close(actual, expected)


def test_compiled_code_keeps_atens_operators_in_the_mode():
    from torch._dynamo.backends.common import aot_autograd

    targets = []

    def record(graph, _):
        targets.extend(str(node.target) for node in graph.graph.nodes)
        return graph

    with torch_ext.enabled():
        function = torch.compile(
            lambda x: x.softmax(1).logsumexp(0), backend=aot_autograd(fw_compiler=record)
        )
        function(torch.ones(2, 3))
    assert {"aten._softmax.default", "aten.logsumexp.default"} <= set(targets)
