"""The drop-in mode: what it reroutes, what it leaves to ATen, and the switch itself."""

import random
import threading

import pytest
import torch
import torch.nn.functional as F
from torch.autograd import forward_ad
from torch.testing._internal.two_tensor import TwoTensor

import torch_ext
from specs.spec import FLOATING
from tests.layouts import random_shape, scatter
from tests.support import REGULAR, assert_same_bits, calls, ext, inf, layout

IN_ATEN = [spec for spec in REGULAR if spec.aten is not None]
overflows_in_aten = torch.tensor([90.0])


@pytest.fixture(autouse=True)
def _off_and_counted_afresh():
    torch_ext.rerouted(reset=True)
    yield
    torch_ext.disable()


def twin_of(spec, call):
    name = spec.aten.__name__ + "_" * call.op._schema.name.endswith("_")
    return getattr(getattr(torch.ops.aten, name), call.op._overloadname, None)


@pytest.mark.parametrize("spec", IN_ATEN)
@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_every_form_runs_our_kernel_and_then_atens_again(spec, mode, device):
    for call in calls(spec, torch.float32, device, size=50):
        ours = call.copy().run()
        call.op = twin_of(spec, call)
        if call.op is None:
            continue
        before = call.copy().run()
        with torch_ext.enabled(cuda=device == "cuda"), mode():
            rerouted = call.copy().run()
        assert_same_bits(rerouted, ours)
        assert torch_ext.rerouted(reset=True) == {spec.function: 1}
        assert_same_bits(call.copy().run(), before)


@pytest.mark.parametrize("spec", [s for s in IN_ATEN if not s.is_factory])
def test_strides_and_versions_are_atens(spec, share):
    rng = random.Random(spec.name)

    def traits(tensors):
        result = spec.call(spec.aten, *tensors)
        versions = []
        if spec.aten_has_out:
            before = result._version
            spec.call(spec.aten, *tensors, **{spec.out_argument: result})
            versions.append(result._version > before)
        # These two of ATen's have their own strides for a dimension with one element.
        exact = result.numel() and spec.operator not in ("hardtanh", "ndtr")
        return layout(result), exact and result.stride(), versions

    for _ in range(share.count(30)):
        tensors = [
            scatter(t, rng) for t in spec.tensors(random_shape(rng), rng.choice(FLOATING[:2]))
        ]
        expected = traits(tensors)
        with torch_ext.enabled():
            assert traits(tensors) == expected, [(t.shape, t.stride(), t.dtype) for t in tensors]


@pytest.mark.parametrize(
    "spelling",
    [
        torch.i0,
        torch.Tensor.i0,
        torch.special.i0,
        torch.special.modified_bessel_i0,
        lambda x: x.clone().i0_(),
        lambda x: torch.i0(x, out=torch.empty(0)),
        lambda x: torch.func.vmap(torch.i0)(x),
        lambda x: torch.fx.symbolic_trace(lambda t: t.i0())(x),
    ],
)
def test_spellings(spelling):
    with torch_ext.enabled():
        assert spelling(overflows_in_aten).item() == pytest.approx(5.1392383e37)
    assert spelling(overflows_in_aten).item() == inf


def test_modules_composites_and_backward_passes():
    x = torch.rand(4, requires_grad=True)
    recorded_before = torch.lgamma(x).sum() + F.mish(x).sum()
    torch_ext.enable()
    recorded_before.backward()
    torch.nn.ELU(inplace=True)(x.clone())
    torch.special.expit(x)
    assert torch_ext.rerouted() == {"digamma": 1, "mish": 1, "elu": 1, "sigmoid": 1}


def test_gradients_become_ours_and_outlive_the_mode():
    x = torch.tensor([-1e4, 0.5], requires_grad=True)
    with torch_ext.enabled():
        results = [torch.special.log_ndtr(x)[0], torch.special.bessel_j1(x)[1]]
        hessian = torch.func.hessian(torch.special.sinc)(torch.tensor(0.0))
    (gradient,) = torch.autograd.grad(results, x)
    assert gradient.tolist() == pytest.approx([10000.0001, 0.45393289])
    assert hessian.item() == pytest.approx(-3.28986813)


@torch_ext.enabled()
def test_what_programs_rely_on_in_atens_derivatives():
    x = torch.tensor([-2.0, 2.0], requires_grad=True)
    (masked,) = torch.autograd.grad(torch.where(x > 0, x.log() + x.log1p(), 0).sum(), x)
    assert masked.tolist() == pytest.approx([0, 1 / 2 + 1 / 3])
    for function in (torch.exp, torch.exp2, torch.expm1, torch.sigmoid, torch.tanh):
        overwritten = x.clone()
        result = function(overwritten)
        overwritten += 1
        assert torch.autograd.grad(result.sum(), x)[0].equal(
            torch.autograd.grad(function(x).sum(), x)[0]
        )


@pytest.mark.parametrize(
    "call",
    [
        lambda: torch.sinc(torch.tensor([1j])),
        lambda: torch.i0(torch.ones(2, device="meta")).shape,
        lambda: torch.clamp(
            torch.quantize_per_tensor(torch.ones(2), 0.1, 0, torch.qint8), 0, 0.5
        ).int_repr(),
        lambda: torch.sigmoid(torch.ones(2).to_mkldnn()).to_dense(),
        lambda: torch.arange(0, 9.86, 1.3, dtype=torch.int64),
        lambda: torch.polygamma(1001, torch.tensor(1e6)),
        lambda: torch.linspace(-3, 3, 4, dtype=torch.uint8),
        lambda: torch.special.legendre_polynomial_p(torch.ones(1, requires_grad=True), 200_000),
    ],
)
def test_what_goes_to_aten(call):
    expected = call()
    with torch_ext.enabled():
        torch.testing.assert_close(call(), expected, rtol=0, atol=0, equal_nan=True)
    assert not torch_ext.rerouted()


@torch_ext.enabled()
def test_a_composite_still_takes_an_out_that_overlaps():
    x = torch.tensor([5.0, 2, 1])
    assert torch.mvlgamma(x[1:], 1, out=x[:-1]).tolist() == [0, 0]


@torch_ext.enabled()
def test_a_sparse_tensor_is_atens_to_handle():
    """It then applies the operator to the dense values."""
    assert torch.tanh(torch.eye(2).to_sparse()).values().equal(ext.tanh(torch.ones(2)))


@torch_ext.enabled()
def test_a_subclass_sees_atens_operator():
    pair = TwoTensor(overflows_in_aten, overflows_in_aten).requires_grad_()
    result = torch.i0(pair)
    assert result.grad_fn.name() == "I0Backward0" and result.a.isfinite()


@pytest.mark.parametrize(
    "call",
    [
        lambda: torch.arange(0, 2**63 - 1, 2**62),
        lambda: torch.arange(0, 1, 0),
        lambda: torch.clamp(torch.ones(2)),
        lambda: torch.ones(2, requires_grad=True).lgamma_(),
        lambda: torch.i0(torch.ones(2, requires_grad=True), out=torch.ones(2)),
        lambda: torch.i0(torch.ones(2), out=torch.ones(2).long()),
        lambda: torch.igamma(torch.ones(2), torch.ones(3)),
        lambda: F.gelu(torch.ones(2), approximate="other"),
        lambda: F.elu(torch.ones(2).long()),
    ],
)
def test_errors_are_atens(call):
    with pytest.raises(RuntimeError) as aten:
        call()
    with torch_ext.enabled(), pytest.raises(aten.type) as rerouted:
        call()
    assert str(rerouted.value) == str(aten.value)


@torch_ext.enabled()
def test_refusals_that_are_lifted():
    half = torch.ones(2, dtype=torch.float16)
    assert_same_bits(torch.special.airy_ai(half), ext.airy_ai(half))
    assert torch.ones(1).clamp(-3.4e39, 3.4e39).item() == 1


def test_the_switch():
    def is_ours():
        return torch.i0(overflows_in_aten).isfinite().item()

    assert not torch_ext.is_enabled()
    with torch_ext.enabled():
        with torch_ext.enabled(["lgamma"]):
            assert (
                torch_ext.is_enabled("lgamma") and not torch_ext.is_enabled("i0") and not is_ours()
            )
        with pytest.raises(ValueError, match=r"\['betainc'\] cannot be rerouted"):
            torch_ext.enable(["betainc", "i0"])
        seen = []
        thread = threading.Thread(target=lambda: seen.append(is_ours()))
        thread.start()
        thread.join()
        assert seen == [True]
        torch_ext.disable()
        assert not is_ours()
    torch_ext.enable("i0")
    with pytest.raises(KeyError), torch_ext.enabled([]):
        raise KeyError
    assert torch_ext.is_enabled() and is_ours()


def test_blocks_may_end_in_any_order():
    """As they do on different threads."""
    blocks = [torch_ext.enabled(), torch_ext.enabled()]
    for block in blocks:
        block.__enter__()
    states = [block.__exit__(None, None, None) or torch_ext.is_enabled() for block in blocks]
    assert states == [True, False]


def test_other_names_of_an_operator():
    with torch_ext.enabled(["gammaln", "expit"]):
        assert torch_ext.is_enabled("lgamma") and torch_ext.is_enabled("sigmoid")
        assert not torch_ext.is_enabled("psi")


def test_selu_and_elu_have_a_switch_each():
    x = torch.ones(2)
    for name in ("elu", "selu"):
        with torch_ext.enabled(name):
            F.elu(F.selu(x))
        assert torch_ext.rerouted(reset=True) == {name: 1}


def test_a_choice_outlasts_the_block_of_another_thread():
    entered, chosen = threading.Event(), threading.Event()

    def block():
        with torch_ext.enabled("lgamma"):
            entered.set()
            chosen.wait()

    thread = threading.Thread(target=block)
    thread.start()
    entered.wait()
    torch_ext.enable()
    at_once = torch_ext.is_enabled("i0")
    chosen.set()
    thread.join()
    assert at_once and torch_ext.is_enabled("i0")


def test_nothing_is_applied_twice():
    def polygamma_with_a_tangent():
        with forward_ad.dual_level():
            x = forward_ad.make_dual(torch.tensor([370.0]).double(), torch.ones(1).double())
            return x.polygamma_(1000).clone()

    once = ext.polygamma(1000, torch.tensor([370.0]).double())
    with torch.inference_mode():
        frozen = torch.ones(1)
    with torch_ext.enabled():
        assert_same_bits(polygamma_with_a_tangent(), once)
        with pytest.raises(RuntimeError, match="inference tensor"):
            F.selu(frozen, inplace=True)
    assert frozen.item() in (1, pytest.approx(1.050701))


def test_an_error_that_is_no_refusal_is_not_swallowed():
    """ATen is not tried next: the profiler would show the range that its window starts from."""
    with torch_ext.enabled(), torch.profiler.profile() as profile:
        with pytest.raises(RuntimeError, match="allocate"):
            torch.kaiser_window(2**58)
        torch.kaiser_window(2)
    assert {event.name for event in profile.events()} >= {"aten::kaiser_window"}
    assert "aten::arange" not in {event.name for event in profile.events()}
