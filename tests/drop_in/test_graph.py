"""What autograd and the tools around it see in the drop-in mode, against stock PyTorch."""

import io
import itertools
from contextlib import nullcontext

import pytest
import torch
import torch.nn.functional as F
from torch.autograd import grad
from torch.fx.experimental.proxy_tensor import make_fx
from torch.masked import masked_tensor
from torch.testing._internal.two_tensor import TwoTensor
from torch.utils.checkpoint import checkpoint, create_selective_checkpoint_contexts

import torch_ext
from specs.spec import DropInGradient
from tests.drop_in.random_programs import IN_ATEN, differentiable_in_place, has_atens_derivative
from tests.support import Recorder, assert_same_bits

# Each with an argument in which ATen differentiates it.
DIFFERENTIABLE = [
    (spec, i) for spec in IN_ATEN for i in range(spec.tensor_count) if has_atens_derivative(spec, i)
]
differentiable = pytest.mark.parametrize(("spec", "position"), DIFFERENTIABLE)


def on_stock_and_in_the_mode(program):
    stock = program()
    with torch_ext.enabled():
        return stock, program()


def forms(spec, position, shape=(2, 3)):
    """The operator as a function of one tensor, in place too, and a leaf to call it with."""
    tensors = spec.tensors(shape, torch.float64)
    operator = differentiable_in_place(spec)

    def given(x):
        return [x if i == position else t.clone() for i, t in enumerate(tensors)]

    def in_place(x):
        return operator(*spec.self_first(spec.bind(*given(x.clone()))), **spec.keywords)

    leaf = tensors[position].requires_grad_()
    yield (lambda x: spec.call(spec.aten, *given(x))), leaf
    if operator:
        yield in_place, leaf


def nodes(node):
    """The class and the saved values of each node of a graph."""
    if node is not None:
        yield type(node), {a: getattr(node, a) for a in dir(node) if a.startswith("_saved_")}
        for successor, _ in node.next_functions:
            yield from nodes(successor)


@differentiable
def test_the_nodes_are_atens_and_save_the_same(spec, position):
    for function, x in forms(spec, position):

        def record(function=function, x=x):
            packed = []
            with torch.autograd.graph.saved_tensors_hooks(
                lambda t: packed.append(t.detach().clone()) or len(packed) - 1, packed.__getitem__
            ):
                return list(nodes(function(x).grad_fn)), packed

        (atens, atens_packed), (ours, our_packed) = on_stock_and_in_the_mode(record)
        assert [kind for kind, _ in ours] == [kind for kind, _ in atens]
        torch.testing.assert_close(our_packed, atens_packed)
        for (_, saved), (_, expected) in zip(ours, atens, strict=True):
            for name, value in expected.items():
                same = torch.allclose if torch.is_tensor(value) else lambda a, b: a == b
                assert same(saved[name], value), name


@differentiable
def test_the_gradient_is_ours_even_after_the_mode(spec, position, device):
    tensors = [t.requires_grad_() for t in spec.tensors((50,), torch.float32, device)]
    tensors = [t if i == position else t.detach() for i, t in enumerate(tensors)]
    with torch_ext.enabled(cuda=device == "cuda"):
        result = spec.call(spec.aten, *tensors)
    actual, ours = (
        grad(y.sum(), tensors[position])[0] for y in (result, spec.call(spec.ours, *tensors))
    )
    if spec.drop_in_gradient is DropInGradient.SAME_BITS:
        assert_same_bits(actual, ours)
    else:
        torch.testing.assert_close(actual, ours)


@differentiable
def test_a_gradient_has_atens_strides(spec, position):
    layouts = [lambda t: t, lambda t: t.t().contiguous().t(), lambda t: t[0, 0].expand_as(t)]
    for of_input, of_vector, recorded in itertools.product(layouts[:2], layouts, (False, True)):
        tensors = [of_input(t) for t in spec.tensors((3, 4), torch.float32)]
        x, vector = tensors[position].requires_grad_(), of_vector(torch.rand(3, 4))

        def strides(tensors=tensors, x=x, vector=vector, recorded=recorded):
            return grad(spec.call(spec.aten, *tensors), x, vector, create_graph=recorded)[
                0
            ].stride()

        stock, ours = on_stock_and_in_the_mode(strides)
        assert ours == stock


@differentiable
def test_dispatch_modes_and_make_fx_see_the_same(spec, position):
    for function, x in forms(spec, position):

        def seen(function=function, x=x):
            recorded_unseen = function(x)
            with Recorder() as recorder:
                grad((function(x) + recorded_unseen).sum(), x)
            traced = make_fx(lambda t: grad(function(t).sum(), t), tracing_mode="real")(x)
            return recorder.names, traced.code

        stock, ours = on_stock_and_in_the_mode(seen)
        assert ours == stock


@differentiable
@pytest.mark.parametrize("victim", range(3), ids=["input", "result", "vector"])
@pytest.mark.parametrize("order", [1, 2])
def test_what_may_be_overwritten(spec, position, victim, order):
    """Before the first backward pass, or between it and the second."""
    function, x = next(forms(spec, position))

    def program():
        h, vector = x * 1, x.cos()
        tensors = [h, function(h), vector]
        output = tensors[1]
        if order == 2:
            (output,) = grad(output, x, vector, create_graph=True)
        with torch.no_grad():
            tensors[victim].mul_(2)
        return grad(output.sum(), x)

    try:
        expected = program()
    except RuntimeError:
        pytest.skip("stock PyTorch does not allow it")
    with torch_ext.enabled():
        torch.testing.assert_close(program(), expected, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("spec", IN_ATEN)
def test_what_aten_does_not_differentiate_may_be_overwritten(spec):
    leaves = [t.requires_grad_() for t in spec.tensors((3,), torch.float64)]
    if spec.call(spec.aten, *leaves).requires_grad:
        pytest.skip("ATen has a node")
    expected = grad(spec.call(spec.ours, *leaves).sum(), leaves, materialize_grads=True)
    inputs = [t * 1 for t in leaves]
    with torch_ext.enabled():
        result = spec.call(spec.aten, *inputs)
    torch._foreach_mul_(inputs, 2)
    torch.testing.assert_close(grad(result.sum(), leaves, materialize_grads=True), expected)


@pytest.mark.parametrize("spec", IN_ATEN)
@pytest.mark.parametrize("reentrant", [False, True])
@pytest.mark.parametrize("forward_in_mode", [False, True])
def test_checkpointing_across_a_switch(spec, reentrant, forward_in_mode):
    position = 0 if spec.takes_degrees else spec.tensor_count - 1
    operator, x = next(forms(spec, position))
    if spec.name in ("zeta.number_second", "remainder.number_first") and not forward_in_mode:
        pytest.skip("ATen raises")

    def function(x):
        return (operator(x) * x.sin()).cos() * x

    during = [nullcontext, torch_ext.enabled]
    with during[forward_in_mode]():
        (expected,) = grad(function(x).sum(), x)
        result = checkpoint(function, x, use_reentrant=reentrant)
    with during[not forward_in_mode]():
        result.sum().backward()
    torch.testing.assert_close(x.grad, expected)


def test_a_switch_inside_a_checkpoint_is_replayed():
    def function(x):
        with torch_ext.enabled():
            inside = torch.special.bessel_j0(x)
        return (inside * x).sin() * torch.special.bessel_j1(x)

    x = torch.rand(3, requires_grad=True)
    expected = grad(function(x).sum(), x)
    result = checkpoint(function, x, use_reentrant=False)
    with torch_ext.enabled():
        torch.testing.assert_close(grad(result.sum(), x), expected)
        assert torch_ext.is_enabled()


@torch_ext.enabled()
def test_selective_checkpointing_keeps_our_gradient():
    x = torch.tensor([-1e4], requires_grad=True)
    result = checkpoint(
        lambda t: torch.special.log_ndtr(t) + torch.special.ndtr(t),
        x,
        use_reentrant=False,
        context_fn=lambda: create_selective_checkpoint_contexts([torch.ops.aten.erf.default]),
    )
    assert grad(result, x)[0].item() == pytest.approx(10000.0001)


@pytest.mark.parametrize("recorded_in_mode", [False, True])
@pytest.mark.parametrize("wrap", [lambda t: t, lambda t: TwoTensor(t, t.clone())])
def test_where_masks_a_pole(recorded_in_mode, wrap):
    x = wrap(torch.tensor([-1.0, 1.0])).requires_grad_()
    with torch_ext.enabled() if recorded_in_mode else nullcontext():
        result = torch.where(x > 0, x.digamma(), 0)
    with torch_ext.enabled():
        (gradient,) = grad(result.sum(), x)
    assert getattr(gradient, "a", gradient).tolist() == pytest.approx([0, 1.6449341])


@differentiable
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "convert",
    [lambda v: v.to_sparse(1), lambda v: masked_tensor(v, v > 0.5), lambda v: TwoTensor(v, v * 2)],
    ids=["sparse", "masked", "pair"],
)
def test_sparse_and_subclass_gradients(spec, position, convert):
    function, x = next(forms(spec, position))
    vector = torch.rand_like(x)

    def program():
        (result,) = grad(function(x), x, convert(vector))
        plain = (
            result.to_tensor(0) if hasattr(result, "to_tensor") else getattr(result, "b", result)
        )
        return type(result).__name__, result.layout, plain.to_dense()

    try:
        *kind, expected = program()
    except (RuntimeError, TypeError, ValueError):
        pytest.skip("stock PyTorch does not take it")
    with torch_ext.enabled():
        *our_kind, actual = program()
    assert our_kind == kind
    torch.testing.assert_close(actual, expected, rtol=1e-5, atol=1e-6)


@torch_ext.enabled()
def test_a_sparse_embedding():
    weights = torch.zeros(3, 1, requires_grad=True)
    F.embedding(torch.tensor([1, 1]), weights.erf(), sparse=True).sum().backward()
    assert weights.grad.to_dense().flatten().tolist() == pytest.approx([0, 4 / torch.pi**0.5, 0])


@torch_ext.enabled()
def test_a_subclass_beneath_torch_func_sees_atens_operators():
    seen = []

    class Watching(TwoTensor):
        @classmethod
        def __torch_dispatch__(cls, func, types, args, kwargs):
            seen.append(func.namespace)
            return TwoTensor.__torch_dispatch__(func, types, args, kwargs)

    x = torch.rand(2)
    torch.func.grad(lambda t: t.erf().sum())(Watching(x, x.clone()))
    assert set(seen) == {"aten"}


@differentiable
def test_every_order_that_aten_has(spec, position):
    for function, x in forms(spec, position, shape=(4,)):

        def derivatives(function=function, x=x):
            results = [function(x)]
            while len(results) < 5 and results[-1].requires_grad:
                results += grad(results[-1].sum(), x, create_graph=True)
            return results

        stock, ours = on_stock_and_in_the_mode(derivatives)
        torch.testing.assert_close(ours[: len(stock)], stock, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("order", [899, 999, 1000, 1001])
def test_derivatives_of_polygamma_go_past_our_limit(order):
    x = torch.tensor([370.0], dtype=torch.float64, requires_grad=True)
    with torch_ext.enabled():
        result = x.polygamma(order)
        for _ in range(3):
            (result,) = grad(result, x, create_graph=True)
    assert result.shape == x.shape


def test_hardtanh_compares_with_unrounded_bounds():
    x = torch.tensor([0.69921875], dtype=torch.bfloat16, requires_grad=True)
    stock, ours = on_stock_and_in_the_mode(lambda: grad(F.hardtanh(x, -0.7, 0.7), x)[0].item())
    assert stock == ours == 1


@torch_ext.enabled()
def test_compiled_autograd_keeps_our_gradient():
    x = torch.tensor([-1e4], requires_grad=True)
    result = torch.special.log_ndtr(x) + x.clamp(max=x.new_zeros(1)) + F.elu(x * 1, inplace=True)
    with torch._dynamo.compiled_autograd._enable(torch.compile(backend="aot_eager")):
        result.backward()
    assert x.grad.item() == pytest.approx(10001.0001)


class Activations(torch.nn.Module):
    def forward(self, x):
        smooth = F.gelu(x) + F.mish(x) + F.logsigmoid(x) + torch.erf(x)
        return F.selu(x) + F.selu(x * 1, inplace=True) + F.celu(x) + smooth + x.clamp(-1, 1)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_export_and_onnx_in_the_mode_and_after_it():
    x = (torch.randn(3),)

    def exported():
        program = torch.export.export(Activations().eval(), x)
        graphs = [program, program.run_decompositions({}), program.run_decompositions()]
        onnx = torch.onnx.export(Activations().eval(), x, verbose=False).model_proto
        torch.onnx.export(Activations(), x, legacy := io.BytesIO(), dynamo=False)
        strict = torch.export.export(Activations(), x, strict=True)
        codes = [p.graph_module.code for p in (*graphs, strict)]
        return codes, [node.op_type for node in onnx.graph.node], legacy.getvalue()

    stock, ours = on_stock_and_in_the_mode(exported)
    assert ours == stock == exported()
    assert "ext" not in "".join(ours[0])
