"""torch_ext.<name> against the function of that name in torch."""

import inspect
import pickle

import pytest
import torch

import torch_ext
from specs.families import SPECS
from tests.sampling import each_spec, one_per_signature
from tests.support import calls, inf, run_python
from torch_ext._integration.fast_calls import FALLBACKS

HOMES = (torch.special, torch.nn.functional, torch)
# Variants may use arguments that only torch.ops has.
PUBLIC = [s for s in SPECS if s.is_public and s.variant != "scaled"]


def builtin(spec, name):
    """The function, or else the method. Where torch has neither, SciPy's."""
    if spec.composite:
        return spec.composite
    homes = (*HOMES, torch._C._nn, torch.Tensor)
    return next(getattr(home, name) for home in homes if hasattr(home, name))


def test_every_operator_has_a_documented_function():
    in_place = {f"{spec.operator}_" for spec in PUBLIC if spec.inplace is not None}
    for name in {spec.operator for spec in PUBLIC} | in_place:
        function = getattr(torch_ext, name)
        assert len(function.__doc__) > 10 and "return" in FALLBACKS[function].__annotations__
        assert (
            inspect.signature(function).parameters.keys()
            == inspect.signature(FALLBACKS[function]).parameters.keys()
        )
        assert pickle.loads(pickle.dumps(function)) is function


def sample_calls(spec, device):
    """The name and the arguments of the function, and of its in-place form."""
    args, options = spec.sample(9, torch.float32, device)
    yield spec.operator, args, options
    if spec.inplace is not None:
        yield f"{spec.operator}_", spec.self_first(args), options


def on_copies(function, args, options):
    return function(*[a.clone() if torch.is_tensor(a) else a for a in args], **options)


@pytest.mark.parametrize("spec", PUBLIC)
def test_the_same_call_as_in_torch(spec, device):
    for name, args, options in sample_calls(spec, device):
        ours = getattr(torch_ext, name)
        actual, expected = (on_copies(f, args, options) for f in (ours, builtin(spec, name)))
        torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-5, equal_nan=True)
        assert on_copies(FALLBACKS[ours], args, options).equal(actual)
        if "out" in inspect.signature(ours).parameters and calls(spec, torch.float32, device)[1:]:
            out = expected.new_empty(0)
            assert ours(*args, **options, out=out) is out and out.equal(actual)


@each_spec(PUBLIC, quick=one_per_signature(PUBLIC))
def test_the_function_itself_compiles(spec, device):
    for name, args, options in sample_calls(spec, device):
        ours = getattr(torch_ext, name)
        torch._dynamo.reset()
        compiled = torch.compile(ours, backend="eager", fullgraph=True)
        assert on_copies(compiled, args, options).equal(on_copies(ours, args, options))


def test_dynamo_traces_every_function(device):
    samples = {
        f"{name} of {spec.name}": (getattr(torch_ext, name), args, options)
        for spec in PUBLIC
        for name, args, options in sample_calls(spec, device)
    }

    def run():
        return {key: on_copies(*sample) for key, sample in samples.items()}

    compiled = torch.compile(run, backend="eager", fullgraph=True)
    torch.testing.assert_close(compiled(), run(), rtol=0, atol=0)


def test_every_name_of_torch_special():
    assert set(torch.special.__all__) - set(dir(torch_ext)) <= {"round"}


def test_inplace_argument():
    x = torch.tensor([-inf])
    assert torch_ext.elu(x, 2.0, inplace=True) is x and x.item() == -2


def test_only_torchs_arguments_are_taken():
    x = torch.tensor([-inf])
    assert torch_ext.elu(x, 2.0, 3) is x and x.item() == -2  # the third is `inplace`
    with pytest.raises(TypeError, match="scale"):
        torch_ext.elu(x, scale=2.0)


def test_numbers_for_tensors():
    assert torch_ext.i0(0).equal(torch.tensor(1.0))
    x = torch.tensor([0, 9], dtype=torch.uint8)
    assert torch_ext.clamp(x, x.new_tensor([2, 2]), 300).equal(x.new_tensor([2, 9]))
    assert torch_ext.clamp(x, 0.5, x.new_tensor([2, 2])).equal(torch.tensor([0.5, 2]))


def test_numbers_for_parameters(device):
    x = torch.tensor([0.25, 0.5], dtype=torch.float16, device=device)
    assert torch_ext.betainc(2, 1.0, x).equal(x * x)
    assert torch_ext.log_poch(x.new_tensor([1, 2]).long(), 0.0).equal(x.new_zeros(2).float())
    assert torch_ext.stdtr(1, 1).equal(torch.tensor(0.75))
    compiled = torch.compile(torch_ext.betainc, backend="eager", fullgraph=True, dynamic=True)
    for a in range(1, 12):
        torch.testing.assert_close(compiled(a + 0.5, 1, x), x ** (a + 0.5))


def test_arange_arguments():
    assert torch_ext.arange(end=2).tolist() == [0, 1]
    assert torch_ext.arange(5, step=2).tolist() == [0, 2, 4]
    assert torch_ext.arange(torch.tensor(1), torch.tensor(3)).tolist() == [1, 2]
    with pytest.raises(TypeError, match="'end'"):
        torch_ext.arange()


@pytest.mark.parametrize(
    "make",
    [lambda **kw: torch_ext.arange(3.0, **kw), lambda **kw: torch_ext.linspace(0, 1, 3, **kw)],
    ids=["arange", "linspace"],
)
def test_factory_options(make):
    torch._dynamo.reset()
    with torch.device("meta"):
        assert make().is_meta and make(device="cpu").is_cpu
        assert torch.compile(make, backend="eager", fullgraph=True)().is_meta
    torch.set_default_device("meta")
    try:
        assert make().is_meta
    finally:
        torch.set_default_device(None)
    leaf = make(requires_grad=True)
    assert leaf.requires_grad and leaf.is_leaf
    with pytest.raises(RuntimeError, match="must match those of out"):
        make(dtype=torch.float64, out=torch.empty(3))


def test_import_loads_no_compiler():
    code = "import sys, torch_ext; print(*sys.modules)"
    heavy = {"torch._dynamo", "torch._inductor", "torch.distributed.tensor", "sympy"}
    assert not heavy & set(run_python("-c", code).stdout.split())
