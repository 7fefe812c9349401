"""The losses against ATen's, directly and in the drop-in mode. Generic tests cover their terms."""

import itertools
import math
import random
from contextlib import nullcontext
from functools import partial

import pytest
import torch
import torch.nn.functional as F
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.autograd import grad, gradcheck, gradgradcheck

import torch_ext
from specs.families.losses import SPECS
from specs.spec import FLOATING, NARROW
from tests.layouts import random_shape, scatter
from tests.support import Recorder, assert_same_bits, calls, ext, inf, layout, nan, unless_raised

PLAIN, WITH_LOGITS = LOSSES = ("binary_cross_entropy", "binary_cross_entropy_with_logits")
REDUCTIONS = ("none", "mean", "sum")
each_loss = pytest.mark.parametrize("name", LOSSES)
each_reduction = pytest.mark.parametrize("reduction", REDUCTIONS)


def operands(name, shape=(2, 3), dtype=torch.float64, device="cpu"):
    """The input, the target, the weight and any pos_weight. The weights broadcast."""
    shapes = [shape, shape, shape[-1:], shape[-1:]][: 3 if name == PLAIN else 4]
    tensors = [torch.rand(s, dtype=torch.float64, device=device) * 0.9 + 0.05 for s in shapes]
    if name == WITH_LOGITS:
        tensors[0] = tensors[0].logit()
    return [t.to(dtype) for t in tensors]


def loss(module, name, reduction, x, y, *weights):
    options = dict(zip(("weight", "pos_weight"), weights, strict=False))
    return getattr(module, name)(x, y, reduction=reduction, **options)


@each_loss
def test_any_layout_and_dtypes(name, device, share):
    rng = random.Random(name)
    for _ in range(share.count(400)):
        tensors = operands(name, random_shape(rng), rng.choice(FLOATING), device)
        tensors = [t if rng.random() < 0.8 else t.to(rng.choice(FLOATING)) for t in tensors]
        tensors = [scatter(t, rng) for t in tensors[: rng.randint(2, 4)]]
        reduction = rng.choice(REDUCTIONS)
        context = reduction, [(t.shape, t.stride(), t.dtype) for t in tensors]

        def run(module, tensors=tensors, reduction=reduction):
            return loss(module, name, reduction, *tensors)

        expected, ours = unless_raised(run, F), unless_raised(run, torch_ext)
        with torch_ext.enabled(cuda=device == "cuda"):
            rerouted = unless_raised(run, F)
        assert (ours is None) == (rerouted is None) == (expected is None), context
        if expected is not None:
            with FakeTensorMode() as mode:
                fake = run(torch_ext, [*map(mode.from_tensor, tensors)])
            assert layout(ours) == layout(rerouted) == layout(fake) == layout(expected), context
            exact = run(F, [t.double() for t in tensors]).to(ours.dtype)
            coarse = {"rtol": 2e-2, "atol": 0} if len({t.dtype for t in tensors}) > 1 else {}
            torch.testing.assert_close(ours, exact, equal_nan=True, **coarse)


@each_loss
@each_reduction
@pytest.mark.parametrize("dtype", NARROW)
def test_16_bits_are_rounded_once(name, reduction, dtype, device):
    tensors = operands(name, (50, 40), dtype, device)
    exact = loss(F, name, reduction, *(t.double() for t in tensors))
    spacing = torch.finfo(dtype).eps * exact.log2().floor().exp2()
    assert ((loss(torch_ext, name, reduction, *tensors) - exact).abs() <= 0.51 * spacing).all()


@pytest.mark.parametrize("dtype", FLOATING[:2])
def test_the_floors_are_atens(dtype, device):
    points = torch.tensor([0, 1e-45, 1e-20, 0.5, 1], dtype=dtype, device=device)
    tensors = [t.clone().requires_grad_() for t in torch.cartesian_prod(points, points).T]
    ours, atens = (loss(module, PLAIN, "none", *tensors) for module in (torch_ext, F))
    torch.testing.assert_close(ours, atens)
    assert ours[4].item() == 100
    torch.testing.assert_close(grad(ours.sum(), tensors), grad(atens.sum(), tensors))


def test_hard_targets_have_the_bits_that_they_have_beside_soft_ones(device):
    p, y = torch.rand(999, device=device), torch.rand(999, device=device).round()
    mixed = torch.stack([y, y * 0 + 0.5], dim=1)
    beside = ext.binary_cross_entropy(p[:, None].repeat(1, 2), mixed, None, 0)
    assert_same_bits(ext.binary_cross_entropy(p, y, None, 0), beside[:, 0])


@pytest.mark.parametrize(
    ("x", "y", "value", "slope"),
    [
        (-30, 0, math.exp(-30), math.exp(-30)),  # ATen's value cancels to 0
        (30, 1, math.exp(-30), -math.exp(-30)),  # and so does its slope
        (inf, 1, 0, 0),  # ATen has NaN
        (-inf, 0, 0, 0),
        (inf, 0, inf, 1),
    ],
)
def test_confident_logits(x, y, value, slope, device):
    logit = torch.tensor(float(x), device=device, requires_grad=True)
    result = torch_ext.binary_cross_entropy_with_logits(logit, logit.new_tensor(y))
    actual = [result.item(), grad(result, logit)[0].item()]
    assert actual == pytest.approx([value, slope], rel=3e-7, abs=0)


@each_loss
@each_reduction
@pytest.mark.parametrize("weighted", [False, True])
def test_derivatives(name, reduction, weighted, device):
    tensors = [t.requires_grad_() for t in operands(name, device=device)[: 4 if weighted else 2]]
    function = partial(loss, torch_ext, name, reduction)
    assert gradcheck(function, tensors, check_forward_ad=True, check_batched_grad=True)
    assert gradgradcheck(function, tensors, check_fwd_over_rev=True)


@each_loss
@pytest.mark.parametrize("weighted", [False, True])
def test_every_order_is_atens(name, weighted, device):
    x, y, *weights = operands(name, device=device)[: 4 if weighted else 2]
    leaves = x.requires_grad_(), y.requires_grad_()

    def derivatives(module):
        result = loss(module, name, "mean", x, y, *weights)
        for _ in range(5):
            gradients = grad(result, leaves, create_graph=True, materialize_grads=True)
            result = gradients[0].sum() + gradients[1].sum()
            yield gradients

    torch.testing.assert_close(list(derivatives(torch_ext)), list(derivatives(F)))


@pytest.mark.parametrize("reduction", range(3))
@pytest.mark.parametrize("dtype", FLOATING)
def test_the_backward_operator(reduction, dtype, device):
    x, y, weight = operands(PLAIN, (4, 5), dtype, device)
    x = x.T.contiguous().T
    vector = torch.rand(x.shape if reduction == 0 else (), device=device).to(dtype)
    for tensors in ([vector, x, y, None], [vector, x, y, weight]):
        wide = [t if t is None else t.double() for t in tensors]
        expected = torch.ops.aten.binary_cross_entropy_backward(*wide, reduction).to(dtype)
        actual = ext.binary_cross_entropy_backward(*tensors, reduction)
        torch.testing.assert_close(actual, expected, check_stride=True)


@each_loss
@each_reduction
def test_vmap(name, reduction, device):
    batches = [torch.stack([t, t * 0.9]) for t in operands(name, device=device)]
    function = partial(loss, torch_ext, name, reduction)
    for dims in list(itertools.product([0, None], repeat=len(batches)))[:-1]:
        pairs = list(zip(batches, dims, strict=True))
        rows = [function(*(b[0 if d is None else i] for b, d in pairs)) for i in range(2)]
        actual = torch.func.vmap(function, dims)(*(b[0] if d is None else b for b, d in pairs))
        torch.testing.assert_close(actual, torch.stack(rows))


@pytest.mark.parametrize("spec", [spec for spec in SPECS if not spec.is_regular])
def test_both_forms_directly_and_in_the_mode(spec, device):
    functional, out = calls(spec, torch.float32, device)
    expected = functional.run()
    for call in (functional, out):
        torch.library.opcheck(
            call.op, call.args, call.kwargs, test_utils=("test_schema", "test_faketensor")
        )
        assert_same_bits(call.copy().run(), expected)
        call.op = getattr(spec.aten, call.op._overloadname)
        torch_ext.rerouted(reset=True)
        with torch_ext.enabled(cuda=device == "cuda"):
            result = call.copy().run()
        assert_same_bits(result, expected)
        assert torch_ext.rerouted() == {spec.operator.removesuffix("_backward"): 1}


@each_loss
def test_the_mode_keeps_atens_graph(name):
    x, *rest = operands(name)

    def program():
        leaf = x.clone().requires_grad_()
        with Recorder() as recorder:
            result = loss(F, name, "mean", leaf, *rest)
            (gradient,) = grad(result, leaf, create_graph=True)
        return (result.grad_fn.name(), recorder.names), (gradient, grad(gradient.sum(), leaf))

    seen, values = program()
    with torch_ext.enabled():
        seen_in_mode, values_in_mode = program()
    assert seen_in_mode == seen
    torch.testing.assert_close(values_in_mode, values)


def test_the_mode_leaves_atens_squeezing_to_it():
    p, y = torch.rand(3, 3), torch.rand(3)
    with torch_ext.enabled():
        result = torch.ops.aten.binary_cross_entropy(p, y[:, None], None, 0)
    torch.testing.assert_close(result, F.binary_cross_entropy(p, y.expand(3, 3), reduction="none"))


@each_loss
@pytest.mark.parametrize("module", [torch_ext, F], ids=["ours", "in the mode"])
def test_compile(name, module, device):
    function = partial(loss, module, name, "mean")
    torch._dynamo.reset()
    compiled = torch.compile(function, backend="aot_eager", fullgraph=True, dynamic=True)
    for shape in ((2, 3), (5, 4)):
        x, *rest = operands(name, shape, device=device)
        x.requires_grad_()
        with torch_ext.enabled() if module is F else nullcontext():
            actual, expected = compiled(x, *rest), function(x, *rest)
        torch.testing.assert_close((actual, grad(actual, x)), (expected, grad(expected, x)))


@each_loss
@pytest.mark.parametrize("device_type", ["cpu", "cuda"])
def test_autocast_is_atens(name, device_type):
    """On fake tensors, so that CUDA's policy is tested without a GPU."""
    torch.set_autocast_enabled(device_type, True)
    try:
        with FakeTensorMode():
            x = torch.empty(3, dtype=torch.bfloat16, device=device_type)
            ours, atens = (unless_raised(getattr(module, name), x, x) for module in (torch_ext, F))
    finally:
        torch.set_autocast_enabled(device_type, False)
    assert (atens is None) == (name == PLAIN and device_type == "cuda")
    assert getattr(ours, "dtype", None) == getattr(atens, "dtype", None)


@pytest.mark.parametrize("position", [0, 1])
@pytest.mark.parametrize("value", [-1e-30, 1 + 2**-23, nan])
def test_a_value_outside_the_unit_interval_writes_nothing(position, value, threads):
    """On the CPU. A GPU asserts."""
    threads(2)
    *tensors, out = torch.full((3, 50_001), 0.5)
    tensors[position][-1] = value
    message = f"all elements of {('input', 'target')[position]} should be between 0 and 1"
    with pytest.raises(RuntimeError, match=message):
        ext.binary_cross_entropy(*tensors, None, 0, out=out)
    with pytest.raises(RuntimeError, match=message):
        ext.binary_cross_entropy_terms(*reversed(tensors), True, out=out)
    with torch_ext.enabled(), pytest.raises(RuntimeError, match=message):
        F.binary_cross_entropy(*tensors)
    assert (out == 0.5).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: ext.binary_cross_entropy(x, x.double(), out=x), "Found dtype Double"),
        (lambda x: ext.binary_cross_entropy(x, x, x[:, None], out=x), "weight of shape"),
        (lambda x: ext.binary_cross_entropy(x, x, None, 3, out=x), "reduction must be"),
        (lambda x: ext.binary_cross_entropy(x.half(), x.half(), out=x), "can't be cast"),
        (lambda x: ext.binary_cross_entropy(x, x.clone().requires_grad_(), out=x), "out="),
        (lambda x: ext.binary_cross_entropy_with_logits(x, x.long(), out=x), "target of dtype"),
    ],
)
def test_bad_input_writes_nothing(call, message, device):
    x = torch.ones(3, device=device)
    with pytest.raises(RuntimeError, match=message):
        call(x)
    assert x.tolist() == [1, 1, 1]


@each_loss
@pytest.mark.filterwarnings("ignore")
def test_the_arguments_of_torch_nn_functional(name):
    x, y, weight, *_ = operands(name)
    ours, atens = getattr(torch_ext, name), getattr(F, name)
    for legacy in itertools.product([None, False, True], repeat=2):
        torch.testing.assert_close(ours(x, y, weight, *legacy), atens(x, y, weight, *legacy))
    with pytest.raises(ValueError, match="must be the same"):
        ours(x, y[0])
    with pytest.raises(ValueError, match="not a valid value for reduction"):
        ours(x, y, reduction="median")
