"""Tracing and compiling, over the whole table."""

import io
import random
from dataclasses import replace

import pytest
import torch
from torch._dynamo.testing import CompileCounterWithBackend
from torch._inductor.utils import run_and_get_code
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.utils._pytree import tree_leaves, tree_map_only

from specs.bounds import FIRST_DERIVATIVE, ulp
from specs.families import SPEC_BY_NAME
from specs.inputs import hard_inputs
from specs.spec import FLOATING
from tests.bounds import assert_within_bound
from tests.layouts import random_shape, scatter
from tests.sampling import batches, each_spec, in_batches, one_per_signature, public, slow, span
from tests.support import (
    FACTORIES,
    POINTWISE,
    REGULAR,
    WITH_TENSORS,
    assert_same_bits,
    calls,
    every_form,
    ext,
    gradients_by_name,
    inf,
    layout,
    run_python,
)

every_spec = pytest.mark.parametrize("spec", REGULAR)
# One builder makes all second derivatives, which a compiler only calls. A few stand for the rest.
COMPILED = [
    s for s in REGULAR if not s.operator.endswith("_double_backward") or len(s.arguments) > 4
]
DIFFERENTIATED = [spec for spec in COMPILED if spec in WITH_TENSORS]
REPRESENTATIVES = one_per_signature(public(POINTWISE))


@pytest.fixture(autouse=True)
def _fresh_compiler():
    torch._dynamo.reset()


def in_every_form(samples):
    """One function that runs each call, and then writes through what the call returned."""
    ops = [call.op for call in samples]

    def function(arguments):
        pairs = zip(ops, arguments, strict=True)
        return [op(*args, **kwargs).mul_(2) + 1 for op, (args, kwargs) in pairs]

    return function


def arguments_of(samples):
    return [(call.args, call.kwargs) for call in (call.copy() for call in samples)]


def assert_agrees(compiled, function, samples):
    """In the results, and in what is written to the arguments."""

    def outcome(run):
        arguments = arguments_of(samples)
        pairs = zip(run(arguments), arguments, strict=True)
        tensors = [list(filter(torch.is_tensor, tree_leaves(pair))) for pair in pairs]
        return {f"{i}: {call.op}": tensors[i] for i, call in enumerate(samples)}

    torch.testing.assert_close(outcome(compiled), outcome(function))


def opcheck(spec, device, checks):
    for form, call in enumerate(calls(spec, torch.float32, device)):
        args = (
            call.args
            if form
            else tree_map_only(torch.Tensor, torch.Tensor.requires_grad_, call.args)
        )
        torch.library.opcheck(call.op, tuple(args), call.kwargs, test_utils=checks)


@every_spec
def test_opcheck(spec, device):
    opcheck(spec, device, ("test_schema", "test_autograd_registration", "test_faketensor"))


@each_spec(REGULAR, quick=one_per_signature(public(REGULAR)))
def test_opcheck_of_aot_dispatch(spec, device):
    opcheck(spec, device, "test_aot_dispatch_dynamic")


@every_spec
def test_meta(spec):
    for dtype in spec.dtypes:
        for call in calls(spec, dtype, "cpu"):
            expected = call.copy().run()
            call.args, call.kwargs = tree_map_only(
                torch.Tensor, lambda t: t.to("meta"), (call.args, call.kwargs)
            )
            if "device" in call.kwargs:
                call.kwargs["device"] = "meta"
            assert call.run().is_meta and layout(call.run()) == layout(expected)


@pytest.mark.parametrize("spec", POINTWISE)
def test_fake_layouts_are_the_real_ones(spec, device, share):
    rng, mode = random.Random(spec.name), FakeTensorMode()
    for _ in range(share.count(60)):
        shape = random_shape(rng)
        tensors = []
        for i in range(spec.tensor_count):
            own_shape = tuple(1 if rng.random() < 0.2 else size for size in shape)
            tensor = scatter(spec.tensors(own_shape, rng.choice(FLOATING), device)[i], rng)
            tensors.append(tensor.expand(shape) if rng.random() < 0.5 else tensor)
        with mode:
            fake = spec.call(spec.ours, *map(mode.from_tensor, tensors))
        real = spec.call(spec.ours, *tensors)
        assert layout(fake) == layout(real), [(t.shape, t.stride(), t.dtype) for t in tensors]


@pytest.mark.parametrize(
    "args",
    [
        (7,),
        (2, 9, 3),
        (9, -2, -4),
        (0, 9.86, 1.3),
        (-1e308, 1e308, 3e307),
        (0, 2**63 - 1, 2**62),
        (3, 3),
    ],
    ids=str,
)
def test_meta_arange(args):
    assert layout(ext.arange(*args, device="meta")) == layout(ext.arange(*args))


def changed_calls(spec, step, device):
    """The compiler fixes an argument that ATen's schema, and so ours, calls `int` or `float`."""
    size = 20 if spec.is_factory and spec.operator != "arange" else 20 + step
    schema = calls(spec, torch.float32, device)[0].op._schema
    arguments = [
        a + 0.01 * step if isinstance(a, float) and "number" in str(declared.type) else a
        for a, declared in zip(spec.arguments, schema.arguments, strict=False)
    ]
    return calls(replace(spec, arguments=tuple(arguments)), torch.float32, device, size)


def assert_follows_changes(specs, device):
    steps = [[c for spec in specs for c in changed_calls(spec, i, device)] for i in range(12)]
    function = in_every_form(steps[0])
    counter = CompileCounterWithBackend("inductor")
    compiled = torch.compile(function, backend=counter, fullgraph=True, dynamic=True)
    for samples in steps:
        assert_agrees(compiled, function, samples)
    assert counter.frame_count <= 2


@in_batches([spec for spec in COMPILED if not spec.is_factory], quick=REPRESENTATIVES)
def test_inductor_with_changing_sizes_and_floats(specs, device):
    assert_follows_changes(specs, device)


@each_spec(FACTORIES, quick=[SPEC_BY_NAME["arange.start_step"]])
def test_inductor_with_changing_arguments_of_a_factory(spec, device):
    """Alone, since a fixed length would fix the equal sizes of other calls' tensors."""
    assert_follows_changes([spec], device)


def assert_compiled_gradients(forms, inputs, prepare):
    def run(inputs):
        return {name: form(*map(prepare, inputs[name])) for name, form in forms.items()}

    ours, eager = (function(inputs) for function in (torch.compile(run, fullgraph=True), run))
    torch.testing.assert_close(ours, eager)
    torch.testing.assert_close(gradients_by_name(ours, inputs), gradients_by_name(eager, inputs))


@in_batches(DIFFERENTIATED, quick=REPRESENTATIVES)
def test_inductor_backward(specs, device):
    assert_compiled_gradients(*every_form(specs, device), prepare=lambda t: t * 1)


@pytest.mark.parametrize("specs", batches(public(POINTWISE)), ids=span)
def test_inductor_differentiates_every_function(specs, device):
    """With nothing around the calls, Inductor has next to no C++ to compile."""
    assert_compiled_gradients(*every_form(specs, device, in_place=False), prepare=lambda t: t)


@in_batches(COMPILED, quick=one_per_signature(COMPILED))
def test_export(specs, device):
    samples = [call for spec in specs for call in calls(spec, torch.float32, device)]
    function = in_every_form(samples)
    leaves, structure = torch.utils._pytree.tree_flatten(arguments_of(samples))

    class Module(torch.nn.Module):
        def forward(self, tensors):
            remaining = iter(tensors)
            merged = [next(remaining) if torch.is_tensor(a) else a for a in leaves]
            return function(structure.unflatten(merged))

    def tensors():
        return [t.clone() for t in leaves if torch.is_tensor(t)]

    exported = torch.export.export(Module(), (tensors(),))
    assert {call.op for call in samples} <= {node.target for node in exported.graph.nodes}
    for program in (exported, exported.run_decompositions()):
        file = io.BytesIO()
        torch.export.save(program, file)
        loaded = torch.export.load(io.BytesIO(file.getvalue())).module()
        for call, ours, eager in zip(samples, loaded(tensors()), Module()(tensors()), strict=True):
            assert_same_bits(ours, eager, call.op)


def compile_and_list_calls(function, *args):
    """The result, and whether the compiled code calls one of our kernels."""
    result, sources = run_and_get_code(torch.compile(function, fullgraph=True), *args)
    lines = [line for source in sources for line in source.splitlines() if "#" not in line]
    return result, any("torch.ops.ext" in line for line in lines)


@pytest.mark.parametrize("dtype", [torch.float32, *map(slow, FLOATING[1:])])
def test_fused_elu_loses_no_tail(dtype, device):
    spec = replace(SPEC_BY_NAME["elu"], bound=ulp(4))
    (x,) = hard_inputs(spec, dtype)
    choices = [(1, 1, 1), (1.7, 1.05, 1)]

    def function(x):
        ones = torch.ones_like(x)
        return [(ext.elu(x, *p), ext.elu_backward(ones, *p, False, x)) for p in choices]

    results, opaque = compile_and_list_calls(function, x.to(device))
    assert not opaque
    for parameters, (value, slope) in zip(choices, results, strict=True):
        chosen = replace(spec, arguments=(*spec.arguments, *parameters))
        assert_within_bound(chosen, [x], value)
        assert_within_bound(replace(chosen, exact=spec.slope, bound=FIRST_DERIVATIVE), [x], slope)


@pytest.mark.parametrize("dtype", [torch.float32, *map(slow, FLOATING[1:3])])
def test_other_fused_functions_lose_no_tail(dtype, device):
    specs = [replace(spec, bound=ulp(4)) for spec in REGULAR if spec.fuses]
    operators = [spec.ours for spec in specs]
    inputs = [hard_inputs(spec, dtype)[0].to(device) for spec in specs]
    values, opaque = compile_and_list_calls(
        lambda inputs: [op(x) for op, x in zip(operators, inputs, strict=True)], inputs
    )
    assert not opaque
    for spec, x, value in zip(specs, inputs, values, strict=True):
        assert_within_bound(spec, [x.cpu()], value)


def test_fused_clamps_and_ranges_keep_their_values(device):
    def function(x, n):
        where = {"device": x.device}
        return (
            ext.clamp(x, -3.4e39, 0.1),
            ext.clamp(x.half(), x.new_tensor(0.3), None),
            ext.clamp_max(x, float("nan")),
            ext.clamp(n, 1, 2.5),
            ext.arange(8256, dtype=torch.bfloat16, **where),
            ext.arange(2**29, 0, -(2**27), **where),
            ext.linspace(-6e4, 6e4, 3, dtype=torch.float16, **where),
            ext.linspace(0.1, 7, 999, **where),
            ext.linspace(1, -2, 31, **where),
        )

    inputs = (
        torch.tensor([-inf, -1, 0.2, float("nan")], device=device),
        torch.arange(5, device=device),
    )
    results, opaque = compile_and_list_calls(function, *inputs)
    assert not opaque
    for ours, eager in zip(results, function(*inputs), strict=True):
        assert_same_bits(ours, eager)


@pytest.mark.parametrize("dynamic", [slow(False), True])
def test_a_compiled_arange_does_not_wrap(dynamic, device):
    @torch.compile(fullgraph=True, dynamic=dynamic)
    def function(*bounds):
        return ext.arange(*bounds, device=device) + 1

    for bounds in (3, 99, 2), (2**31 - 40, 2**31 + 40, 2), (0, 2**40, 2**30), (2**62, 0, -(2**61)):
        assert function(*bounds).tolist() == [i + 1 for i in range(*bounds)]


@pytest.mark.parametrize("length", [slow(11), 64])
def test_nor_does_what_is_done_with_it(length, device):
    def function(x):
        i = ext.arange(0, length, device=device)
        whole = ext.arange(length, dtype=torch.float32, device=device).long()
        return i * 10**9 + x, (i + 2**31 - 5) * 3, (i * 10**5) * (i * 10**4), whole * 10**9 + x

    x = torch.zeros(length, dtype=torch.int64, device=device)
    results, opaque = compile_and_list_calls(function, x)
    assert not opaque
    expected = [[i * 10**9, (i + 2**31 - 5) * 3, i * i * 10**9, i * 10**9] for i in range(length)]
    assert torch.stack(results, 1).tolist() == expected


def test_fused_gradients_are_eagers(device):
    """At a bound that bfloat16 cannot hold, and where a zero gradient masks a NaN."""

    def function(x):
        return ext.hardtanh(x, -0.7, 0.7) + torch.where(x.isnan(), 0, ext.elu(x))

    x = torch.tensor([0.7, float("nan")], dtype=torch.bfloat16, device=device, requires_grad=True)
    for f in (function, torch.compile(function, fullgraph=True)):
        assert torch.autograd.grad(f(x).sum(), x)[0].tolist() == [2, 0]


def test_cuda_graphs_are_told_what_reads_values():
    reading = [
        ext.legendre_polynomial_p.default,
        ext.legendre_polynomial_p_backward.default,
        ext.clamp.Tensor,
        ext.linspace.Tensor_Scalar,
        ext.batched_logspace.out,
    ]
    others = [ext.legendre_polynomial_p.n_scalar, ext.clamp.default, ext.linspace.default]
    assert all(torch.Tag.cudagraph_unsafe in op.tags for op in reading)
    assert not any(torch.Tag.cudagraph_unsafe in op.tags for op in others)


def test_what_cannot_fuse_keeps_our_kernel(device):
    def function(x):
        where = {"dtype": torch.int64, "device": x.device}
        return (
            ext.i0(x + 80),
            ext.clamp(x, -1, 255),
            ext.arange(0, 30, 0.7, **where),
            ext.linspace(0, 2**63 - 1, 4, **where),
        )

    x = torch.tensor([0, 3, 10], dtype=torch.uint8, device=device)
    results, opaque = compile_and_list_calls(function, x)
    assert opaque
    for ours, eager in zip(results, function(x), strict=True):
        assert_same_bits(ours, eager)


@pytest.mark.slow
@pytest.mark.parametrize(
    "prelude",
    [
        "torch.compile(lambda x: x + 1)(torch.ones(2))",
        "import torch._inductor.lowering as low; low.config = None",
    ],
    ids=["imported late", "private interface missing"],
)
def test_registration_with_inductor(prelude):
    code = f"""
import torch
{prelude}
import torch_ext
import torch._inductor.decomposition as d
torch._inductor.lowering.config = torch._inductor.config
print(torch.ops.ext.elu.default in d.select_decomp_table())
print(torch.compile(torch_ext.elu, fullgraph=True)(torch.tensor([-2.0**-30])).item() * 2**30)
"""
    process = run_python("-c", code)
    assert process.stdout.split() == [str("None" not in prelude), "-1.0"]
    assert process.stderr.count("torch_ext cannot hook") == ("None" in prelude)
