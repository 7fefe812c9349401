"""Autograd, over the whole table."""

import itertools

import pytest
import torch
from torch.autograd import forward_ad, grad, gradcheck, gradgradcheck
from torch.utils.checkpoint import checkpoint

from tests.sampling import in_batches, one_per_signature
from tests.support import (
    POINTWISE,
    REGULAR,
    WITH_TENSORS,
    assert_same_bits,
    calls,
    every_form,
    ext,
    functions,
    gradients_by_name,
    nan,
)

INPLACE = [spec for spec in POINTWISE if spec.inplace is not None]
every_spec = pytest.mark.parametrize("spec", WITH_TENSORS)


def leaves(tensors):
    return tuple(t.detach().clone().requires_grad_() for t in tensors)


def gradients(function, tensors):
    inputs = leaves(tensors)
    return grad(function(*inputs).sum(), inputs, materialize_grads=True)


@every_spec
def test_against_finite_differences(spec, device):
    for function, tensors in functions(spec, torch.float64, device, size=4):
        assert gradcheck(function, leaves(tensors), check_forward_ad=True)
        assert spec.orders < 2 or gradgradcheck(function, leaves(tensors), check_fwd_over_rev=True)


@pytest.mark.parametrize("spec", [s for s in POINTWISE if s.tensor_count > 1])
def test_broadcasting_and_mixed_dtypes(spec, device):
    shapes = [(3, 1), (4,), (), (2, 1, 1)]
    dtypes = [torch.float32, torch.float64, torch.float32, torch.float16]
    mixed = [spec.tensors(shapes[i], dtypes[i], device)[i] for i in range(spec.tensor_count)]

    def function(*tensors):
        return spec.call(spec.ours, *tensors)

    def spelled_out(*tensors):
        return function(*(t.double() for t in torch.broadcast_tensors(*tensors)))

    torch.testing.assert_close(gradients(function, mixed), gradients(spelled_out, mixed))
    ours, expected = (
        torch.func.jvp(f, tuple(mixed), tuple(map(torch.ones_like, mixed)))
        for f in (function, spelled_out)
    )
    torch.testing.assert_close(ours, expected)


@pytest.mark.parametrize("spec", INPLACE)
def test_in_place_on_a_view(spec, device):
    def function(base, *rest):
        base = base.clone()
        spec.call(spec.inplace, base[1], *(t[1] for t in rest))
        return base

    inputs = leaves(spec.tensors((2, 3), torch.float64, device))
    assert gradcheck(function, inputs, check_forward_ad=True)
    assert gradgradcheck(function, inputs)


@pytest.mark.parametrize("spec", INPLACE)
def test_in_place_on_a_leaf_is_refused(spec):
    inputs = leaves(spec.tensors((3,), torch.float32))
    with pytest.raises(RuntimeError, match="leaf Variable"):
        spec.call(spec.inplace, *inputs)
    with torch.no_grad():
        assert spec.call(spec.inplace, *inputs).is_leaf


@every_spec
def test_out_refuses_to_differentiate(spec):
    call = calls(spec, torch.float32, "cpu")[-1]
    out = call.destination
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="out="):
        call.op(*call.args, **{spec.out_argument: forward_ad.make_dual(out, out.clone())})
    next(filter(torch.is_tensor, call.args)).requires_grad_()
    with pytest.raises(RuntimeError, match="out="):
        call.run()


@pytest.mark.parametrize("spec", REGULAR)
def test_a_write_bumps_the_version_once(spec):
    for call in calls(spec, torch.float32, "cpu")[1:]:
        destination = call.run()
        before = destination._version
        assert call.run()._version == before + 1


@every_spec
def test_a_changed_input_is_noticed(spec):
    function, tensors = next(functions(spec, torch.float32, "cpu"))
    inputs = [t.clone() for t in leaves(tensors)]
    result = function(*inputs)
    (result if spec.saves_result else inputs[-1]).add_(1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        result.sum().backward()


@every_spec
def test_hooks_and_checkpointing(spec):
    for function, tensors in functions(spec, torch.float32, "cpu"):
        expected = gradients(function, tensors)
        packed = []
        with torch.autograd.graph.saved_tensors_hooks(
            lambda t, seen=packed: seen.append(t.detach()) or len(seen) - 1, packed.__getitem__
        ):
            torch.testing.assert_close(gradients(function, tensors), expected)
        assert len(packed) == len(tensors)
        recomputed = gradients(
            lambda *t, f=function: checkpoint(f, *t, use_reentrant=False), tensors
        )
        torch.testing.assert_close(recomputed, expected)


@every_spec
def test_inference_mode(spec):
    for function, tensors in functions(spec, torch.float32, "cpu"):
        inputs = leaves(tensors)
        with torch.inference_mode():
            result = function(*inputs)
        assert result.is_inference() and not result.requires_grad
        assert_same_bits(result, function(*tensors))


@in_batches(WITH_TENSORS, quick=one_per_signature(WITH_TENSORS))
def test_compiled_autograd(specs):
    forms, inputs = every_form(specs, "cpu")

    def run():
        return gradients_by_name({name: f(*inputs[name]) for name, f in forms.items()}, inputs)

    torch._dynamo.reset()
    expected = run()
    for _ in range(2):  # the second time from its cache
        with torch._dynamo.compiled_autograd._enable(
            torch.compile(backend="aot_eager", fullgraph=True)
        ):
            torch.testing.assert_close(run(), expected)


def test_compiled_autograd_tells_parameters_apart():
    x = torch.tensor([-1.0])
    for alpha in (2.0, 3.0):
        with torch._dynamo.compiled_autograd._enable(torch.compile(backend="eager")):
            (actual,) = gradients(lambda t, a=alpha: ext.elu(t, a), [x])
        torch.testing.assert_close(actual, alpha * x.exp())


def test_anomaly_mode_names_the_node():
    with (
        pytest.warns(UserWarning),
        torch.autograd.detect_anomaly(),
        pytest.raises(RuntimeError, match="'ExtI0Backward' returned nan"),
    ):
        gradients(ext.i0, [torch.tensor(nan)])


def test_saved_tensors_are_freed_by_backward():
    result = ext.i0(torch.ones((), requires_grad=True))
    result.backward()
    with pytest.raises(RuntimeError, match="a second time"):
        result.backward()


def test_an_order_past_the_limit_raises():
    x = torch.ones((), requires_grad=True)
    value = ext.i0(x)
    for _ in range(32):
        (value,) = grad(value, x, create_graph=True)
    with pytest.raises(NotImplementedError, match="order must be from 2 to 32"):
        grad(value, x)


@pytest.mark.parametrize("parameters", [(2, 3, 0.5), (-2, 1, 1), (1, -1, 1), (1, 1, -1)], ids=str)
def test_elu_in_place_with_any_parameters(parameters, device):
    x = torch.linspace(-2, 2, 6, dtype=torch.float64, device=device)
    in_place = gradients(lambda t: ext.elu_(t.clone(), *parameters), [x])
    torch.testing.assert_close(
        in_place, gradients(lambda t: torch.ops.aten.elu(t, *parameters), [x])
    )


def test_clamp_at_ties_as_in_aten(device):
    x, low, high = torch.cartesian_prod(*[torch.tensor([0.0, 1, 2], device=device)] * 3).T
    x = torch.cat([x, x.new_full((1,), nan)])
    low, high = torch.cat([low, low[:1]]), torch.cat([high, high[-1:]])
    keep = ~((x < low) & (low == high))  # ATen before 2.14 loses this one; see the hard cases
    tensors = [t[keep] for t in (x, low, high)]
    for name, *positions in [("clamp", 0, 1, 2), ("clamp_min", 0, 1), ("clamp_max", 0, 2)]:
        chosen = [tensors[i] for i in positions]
        torch.testing.assert_close(
            gradients(getattr(ext, name), chosen), gradients(getattr(torch, name), chosen)
        )
    for bounds in itertools.product([None, 0, 1, 2], [1, 2]):
        ours, aten = (gradients(lambda t, m=m, b=bounds: m.clamp(t, *b), [x]) for m in (ext, torch))
        torch.testing.assert_close(ours, aten)


def test_linspace_of_other_dtypes(device):
    start = torch.tensor(1.0, dtype=torch.float64, requires_grad=True)
    end = torch.tensor(2 + 1j, dtype=torch.complex128, requires_grad=True)
    options = {"dtype": torch.complex128, "device": device}
    assert gradcheck(
        lambda a, b: ext.linspace(a, b, 4, **options),
        (start, end),
        check_forward_ad=device == "cpu",
    )
    assert not ext.linspace(start, 5, 3, dtype=torch.int64, device=device).requires_grad
    assert grad(ext.linspace(start, 5, 1, device=device), start) == (1,)
