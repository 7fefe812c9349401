"""where and masked_fill against ATen's, which are exact: directly, and in the drop-in mode."""

import itertools
import random
from contextlib import nullcontext

import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.autograd import gradcheck, gradgradcheck

import torch_ext
from specs.families.masking import EVERY_DTYPE, SPECS
from tests.integration.test_compile import compile_and_list_calls
from tests.layouts import random_shape, scatter
from tests.support import assert_same_bits, calls, ext, inf, layout, nan, unless_raised

CALLS = {
    "where": lambda m, mask, x, y: m.where(mask, x, y),
    "where, number": lambda m, mask, x, y: m.where(mask, x, 2),
    "where, number first": lambda m, mask, x, y: m.where(mask, 0.5, y),
    "where, numbers": lambda m, mask, x, y: m.where(mask, 1, 2.5),
    "where, out": lambda m, mask, x, y: m.where(mask, x, y, out=x.new_empty(0)),
    "masked_fill": lambda m, mask, x, y: m.masked_fill(x, mask, 3),
    "masked_fill, tensor": lambda m, mask, x, y: m.masked_fill(x, mask, y.sum() * 0 + 1),
    "masked_fill_": lambda m, mask, x, y: m.masked_fill_(x.clone(), mask, 1),
}


def operand(shape, dtype, rng, device):
    """Of any layout. It may broadcast, or have no dimensions."""
    own = tuple(1 if rng.random() < 0.15 else size for size in shape) if rng.random() < 0.9 else ()
    values = torch.randint(2 if dtype == torch.bool else 100, own, device=device).to(dtype)
    tensor = scatter(values, rng) if own else values
    return tensor.expand(shape) if rng.random() < 0.2 else tensor


@pytest.mark.parametrize("name", CALLS)
def test_any_layout_and_dtypes(name, device, share):
    rng, call = random.Random(name), CALLS[name]
    for _ in range(share.count(600)):
        shape, dtype = random_shape(rng), rng.choice(EVERY_DTYPE)
        dtypes = (torch.bool, dtype, dtype if rng.random() < 0.7 else rng.choice(EVERY_DTYPE))
        tensors = [operand(shape, dtype, rng, device) for dtype in dtypes]
        context = [(t.shape, t.stride(), t.dtype) for t in tensors]
        expected = unless_raised(call, torch.ops.aten, *tensors)
        with torch_ext.enabled(cuda=device == "cuda"):
            rerouted = unless_raised(call, torch.ops.aten, *tensors)
        assert (rerouted is None) == (expected is None), context
        if expected is not None:
            assert rerouted.stride() == expected.stride() or not expected.numel(), context
            assert_same_bits(rerouted, expected)
        ours = unless_raised(call, ext, *tensors)
        assert (ours is None) == (expected is None), context
        if expected is not None:
            assert layout(ours) == layout(expected), context
            assert_same_bits(ours, expected)
            with FakeTensorMode() as mode:
                fake = call(ext, *map(mode.from_tensor, tensors))
            assert layout(fake) == layout(ours), context


@pytest.mark.parametrize("dtype", EVERY_DTYPE)
def test_every_bit_is_kept_on_any_thread(dtype, device, threads):
    threads(3)
    raw = torch.randint(2 if dtype == torch.bool else 256, (2, 300_001 * dtype.itemsize))
    x, y = raw.to(device, torch.uint8).view(dtype)
    mask = torch.rand(len(x), device=device) < 0.5
    expected = (
        x.view(torch.uint8)
        .view(len(x), -1)
        .where(mask[:, None], raw[1].to(device, torch.uint8).view(len(x), -1))
    )
    assert torch_ext.where(mask, x, y).view(torch.uint8).equal(expected.flatten())


def test_a_mask_byte_other_than_one_is_true(device):
    mask = torch.arange(256, device=device).to(torch.uint8).view(torch.bool)
    assert torch_ext.where(mask, 1.0, 0.0).sum() == 255


@pytest.mark.parametrize("name", [name for name in CALLS if "out" not in name])
@pytest.mark.parametrize("dtypes", [(torch.float64,) * 2, (torch.complex128, torch.float64)])
def test_derivatives(name, dtypes, device):
    mask = torch.tensor([True, False, True], device=device)
    x, y = (torch.randn(2, 3, dtype=d, device=device, requires_grad=True) for d in dtypes)

    def function(x, y):
        return (CALLS[name](ext, mask, x, y[0]) + ext.masked_fill(x, mask, y[1, 1])) ** 2

    assert gradcheck(function, (x, y), check_forward_ad=True, check_batched_grad=True)
    assert gradgradcheck(function, (x, y), check_fwd_over_rev=True)


def test_only_the_mask_is_saved_and_it_hides_any_gradient():
    mask, leaf = torch.tensor([True, False]), torch.ones(2, requires_grad=True)
    x = leaf * 1
    results = torch_ext.where(mask, x, 0), torch_ext.masked_fill(x, ~mask, 0)
    x.mul_(2)
    for result in results:
        (gradient,) = torch.autograd.grad(result, leaf, torch.tensor([3, nan]), retain_graph=True)
        assert gradient.tolist() == [3, 0]


@pytest.mark.parametrize("name", ["where", "where, number", "where, numbers", "masked_fill"])
def test_vmap(name, device):
    mask = torch.rand(3, 4, device=device) < 0.5
    tensors = (mask, torch.randn(3, 4, device=device).half(), torch.randn(3, device=device))
    for dims in itertools.product([0, None], repeat=3):
        if 0 in dims[: 1 if name == "where, numbers" else 2]:
            given = [t if dim == 0 else t[0] for t, dim in zip(tensors, dims, strict=True)]
            actual = torch.func.vmap(lambda *t: CALLS[name](ext, *t), dims)(*given)
            rows = (
                [t if d is None else t[i] for t, d in zip(given, dims, strict=True)]
                for i in range(3)
            )
            assert_same_bits(actual, torch.stack([CALLS[name](torch, *row) for row in rows]))


@pytest.mark.parametrize("spec", SPECS)
def test_opcheck(spec, device):
    for form, call in enumerate(calls(spec, torch.float32, device)):
        args = [
            a.requires_grad_(not form and a.is_floating_point()) if torch.is_tensor(a) else a
            for a in call.args
        ]
        torch.library.opcheck(
            call.op,
            args,
            call.kwargs,
            test_utils=("test_schema", "test_autograd_registration", "test_faketensor"),
        )


@pytest.mark.parametrize("module", [torch_ext, torch], ids=["ours", "in the mode"])
def test_they_fuse_under_inductor(module, device):
    def function(x):
        return module.masked_fill(module.where(x > 0, x, 2) * 3, x < -1, -inf)

    x = torch.randn(50, device=device, requires_grad=True)
    torch._dynamo.reset()
    with torch_ext.enabled() if module is torch else nullcontext():
        result, is_opaque = compile_and_list_calls(function, x)
    assert not is_opaque
    assert_same_bits(result, (x.where(x > 0, 2) * 3).masked_fill(x < -1, -inf))
    assert torch.autograd.grad(result.sum(), x)[0].equal((x > 0) * 3.0)


def test_the_mode_takes_the_call_and_its_backward():
    x = torch.randn(5, requires_grad=True)
    torch_ext.rerouted(reset=True)
    with torch_ext.enabled():
        result = x.where(x > 0, 0).masked_fill(x > 1, 2)
        result.sum().backward()
    assert result.grad_fn.name() == "MaskedFillBackward0"
    assert torch_ext.rerouted() == {"where": 2, "masked_fill": 2}


@pytest.mark.parametrize("dtype", [torch.uint16, torch.float8_e5m2])
def test_where_takes_any_dtype(dtype):
    x, mask = torch.arange(4).to(dtype), torch.tensor([True, False] * 2)
    assert ext.where(mask, x, torch.ones(4).to(dtype)).float().tolist() == [0, 1, 2, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: ext.where(x, x, x), "condition must be a boolean tensor"),
        (lambda x: ext.masked_fill_(x, x.byte(), 0), "mask must be a boolean tensor"),
        (lambda x: ext.masked_fill_(x, x > 0, x), "0-dimensional value"),
        (lambda x: ext.masked_fill_(x, x > 0, 1e9), "without overflow"),
        (lambda x: ext.masked_fill_(x, x.expand(2, 3) > 0, 0), "doesn't match the broadcast shape"),
        (lambda x: ext.where(x > 0, x.float(), x, out=x), "Expected out type"),
    ],
)
def test_bad_input_writes_nothing(call, message, device):
    x = torch.ones(3, dtype=torch.float16, device=device)
    with pytest.raises(RuntimeError, match=message):
        call(x)
    assert x.tolist() == [1, 1, 1]
