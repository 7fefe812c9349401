"""Operators with several outputs: `<name>_gradients`, and the backward passes that call it.

Each output is checked against `<name>_backward`, whose values other tests compare with mpmath.
"""

import io
import itertools

import pytest
import torch
from torch._subclasses import FakeTensorMode
from torch.func import functionalize, jvp, vmap

from specs.families import SPEC_BY_NAME
from specs.spec import FLOATING
from tests.support import Recorder, assert_same_bits, ext, layout, nan
from torch_ext._table import OVERLOADS, Form

WITH_GRADIENTS = [
    SPEC_BY_NAME[overload.name.removesuffix("_gradients")]
    for overload in OVERLOADS
    if overload.outputs > 1 and overload.form == Form.Functional
]
FUNCTIONS = [spec for spec in WITH_GRADIENTS if spec.is_regular]
BETAINC = SPEC_BY_NAME["betainc"]
NAMES = ("grad_a", "grad_b", "grad_x")


def masks(count):
    return [list(mask) for mask in itertools.product((False, True), repeat=count) if any(mask)]


def operands(spec, shape, dtype=torch.float64, device="cpu"):
    return [torch.rand(shape, device=device).to(dtype), *spec.tensors(shape, dtype, device)]


def together(spec):
    return getattr(ext, f"{spec.operator}_gradients")


def one_by_one(spec, grad, *inputs):
    backward = getattr(ext, f"{spec.operator}_backward").default
    by_index = backward._schema.arguments[-1].name == "argument"
    return [
        backward(grad, *inputs, *([i] if by_index else [int(i == j) for j in range(len(inputs))]))
        for i in range(len(inputs))
    ]


def assert_outputs(actual, expected, mask):
    assert [result is not None for result in actual] == mask
    for result, wanted in itertools.compress(zip(actual, expected, strict=True), mask):
        assert_same_bits(result, wanted)
        assert layout(result) == layout(wanted)


@pytest.mark.parametrize("spec", FUNCTIONS)
@pytest.mark.parametrize("dtype", FLOATING)
def test_a_gradient_has_the_same_bits_whichever_others_are_wanted(spec, dtype, device):
    tensors = operands(spec, (500,), dtype, device)
    if spec.sample_domain:
        tensors[1:] = [
            torch.cat([usual, wide.to(device, dtype)])[-500:]
            for usual, wide in zip(tensors[1:], spec.sample_domain(300), strict=True)
        ]
    for tensor in tensors:
        tensor[torch.randint(500, (30,))] = tensor.new_tensor([0, 1, nan, torch.inf, -1] * 6)
    expected = one_by_one(spec, *tensors)
    for mask in masks(spec.tensor_count):
        assert_outputs(together(spec)(*tensors, mask), expected, mask)


@pytest.mark.parametrize("spec", FUNCTIONS)
def test_a_backward_pass_makes_one_call(spec):
    grad, *inputs = operands(spec, (7,))
    expected = one_by_one(spec, grad, *inputs)
    for mask in masks(spec.tensor_count):
        result = spec.ours(*(t.requires_grad_() for t in inputs))
        with Recorder() as recorder:
            actual = torch.autograd.grad(result, list(itertools.compress(inputs, mask)), grad)
        suffix = "gradients" if sum(mask) > 1 else "backward"
        calls = [name for name in recorder.names if name.startswith("ext.")]
        assert calls == [f"ext.{spec.operator}_{suffix}.default"]
        assert_outputs(actual, list(itertools.compress(expected, mask)), [True] * sum(mask))


LAYOUTS = {
    "transposed": lambda g, a, b, x: (g.T, a.T, b.T, x.T),
    "strided": lambda g, a, b, x: (g[:, ::2], a[:, 1::2], b[:, ::2], x[:, ::2]),
    "short rows": lambda *tensors: [t[:, :3] for t in tensors],
    "broadcast": lambda g, a, b, x: (g, a[:, :1], b[0, 0], x[0]),
    "expanded": lambda *tensors: [t[:1].expand_as(t) for t in tensors],
    "mixed dtypes": lambda g, a, b, x: (g.float(), a, b.half(), x),
    "no dimensions": lambda *tensors: [t[0, 0] for t in tensors],
    "empty": lambda *tensors: [t[:0] for t in tensors],
}


@pytest.mark.parametrize("arrange", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("mask", masks(3)[2:], ids=str)
def test_layouts_on_real_and_fake_tensors(arrange, mask, device, threads):
    threads(2)
    tensors = arrange(*operands(BETAINC, (60, 74), device=device))
    expected = one_by_one(BETAINC, *tensors)
    assert_outputs(ext.betainc_gradients(*tensors, mask), expected, mask)
    with FakeTensorMode() as mode:
        fakes = ext.betainc_gradients(*map(mode.from_tensor, tensors), mask)
    assert [f is not None and layout(f) for f in fakes] == [
        wanted and layout(e) for wanted, e in zip(mask, expected, strict=True)
    ]


@pytest.mark.parametrize("transform", [lambda f: f, functionalize], ids=["eager", "functionalize"])
@pytest.mark.parametrize("last", [torch.empty(0).double(), torch.empty(9), torch.empty(18)[::2]])
def test_the_out_form_writes_what_is_wanted(transform, last):
    tensors = operands(BETAINC, (9,))
    outs = [torch.empty(9).double(), torch.ones(2), last.clone() if last.is_contiguous() else last]

    def write(*given):
        named = dict(zip(NAMES, given[4:], strict=True))
        return ext.betainc_gradients(*given[:4], [True, False, True], **named)

    if transform is functionalize and not last.numel():
        outs[2].resize_(9)  # it cannot resize an argument
    returned = transform(write)(*tensors, *outs)
    expected = one_by_one(BETAINC, *tensors)
    for actual in (outs, returned):
        assert_same_bits(actual[0], expected[0])
        assert actual[1].tolist() == [1, 1]
        assert_same_bits(actual[2], expected[2].to(last.dtype))
    assert outs[0]._version > 0 and outs[2]._version > 0


def test_bad_input_is_refused_before_anything_is_written():
    tensors = operands(BETAINC, (9,))
    with pytest.raises(RuntimeError, match="output_mask must ask for some output"):
        ext.betainc_gradients(*tensors, [False] * 3)
    with pytest.raises(RuntimeError, match="output_mask must have 3 elements"):
        ext.betainc_gradients(*tensors, [True] * 2)
    first, integers = torch.zeros(9).double(), torch.zeros(9, dtype=torch.int64)
    for last, message in ((first, "single memory location"), (integers, "Long of grad_x")):
        with pytest.raises(RuntimeError, match=message):
            ext.betainc_gradients(
                *tensors, [True, False, True], grad_a=first, grad_b=first, grad_x=last
            )
        assert not first.any()


@pytest.mark.parametrize("spec", FUNCTIONS)
def test_derivatives_of_the_outputs(spec):
    tensors = tuple(t.requires_grad_() for t in operands(spec, (5,)))
    vectors = [torch.randn(5).double() for _ in tensors]
    expected = one_by_one(spec, *tensors)
    for mask in masks(spec.tensor_count):

        def wanted(*tensors, mask=mask):
            return list(itertools.compress(together(spec)(*tensors, mask), mask))

        def reference(*tensors, mask=mask):
            return list(itertools.compress(one_by_one(spec, *tensors), mask))

        grads = vectors[: sum(mask)]
        options = {"retain_graph": True, "materialize_grads": True}
        torch.testing.assert_close(
            torch.autograd.grad(wanted(*tensors), tensors, grads, **options),
            torch.autograd.grad(
                list(itertools.compress(expected, mask)), tensors, grads, **options
            ),
        )
        torch.testing.assert_close(*(jvp(f, tensors, tuple(vectors)) for f in (wanted, reference)))


def test_vmap():
    grad, a, b, x = operands(BETAINC, (4, 3))
    batched = vmap(lambda g, b: ext.betainc_gradients(g, a[0], b, x[0], [False, True, True])[1:], 1)
    expected = one_by_one(BETAINC, grad, a[0], b, x[0])[1:]
    torch.testing.assert_close(list(batched(grad.T, b.T)), expected, rtol=0, atol=0)


class Gradients(torch.nn.Module):
    def forward(self, *tensors):
        in_a, _, in_x = ext.betainc_gradients(*tensors, [True, False, True])
        return in_a, in_x


def test_export():
    tensors = tuple(operands(BETAINC, (6,)))
    file = io.BytesIO()
    torch.export.save(torch.export.export(Gradients(), tensors), file)
    actual = torch.export.load(file).module()(*tensors)
    assert_outputs(actual, one_by_one(BETAINC, *tensors)[::2], [True, True])


@pytest.mark.parametrize(
    "options", [{}, pytest.param({"cpp_wrapper": True}, marks=pytest.mark.slow)]
)
def test_a_compiled_backward_pass(options):
    grad, a, b, x = operands(BETAINC, (6,))
    expected = one_by_one(BETAINC, grad, a, b, x)[::2]
    compiled = torch.compile(ext.betainc, fullgraph=True, dynamic=True, options=options)
    actual = torch.autograd.grad(compiled(a.requires_grad_(), b, x.requires_grad_()), (a, x), grad)
    assert_outputs(actual, expected, [True, True])
