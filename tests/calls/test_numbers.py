"""Python numbers, NumPy scalars and sizes as arguments, in eager mode and under each tracer."""

import mpmath as mp
import numpy as np
import pytest
import torch

import torch_ext
from specs.spec import FLOATING
from tests.bounds import assert_within_bound
from tests.support import POINTWISE, assert_same_bits, ext

WITHOUT_TWIN = [s for s in POINTWISE if s.sample_domain and s.aten is None]


@pytest.mark.parametrize("spec", WITHOUT_TWIN)
@pytest.mark.parametrize("dtype", FLOATING[::3])
def test_a_number_is_not_rounded_to_the_tensors_dtype(spec, dtype, device):
    for position in range(spec.tensor_count):
        tensors = spec.tensors((4,), dtype)
        tensors[position] = spec.tensors((), torch.float64)[position].expand(4)
        arguments = [t.to(device) for t in tensors]
        arguments[position] = tensors[position][0].item()
        result = getattr(torch_ext, spec.operator)(*arguments)
        assert result.dtype == dtype
        assert_within_bound(spec, tensors, result)


def test_numbers_that_the_dtype_would_ruin():
    assert torch_ext.stdtrit(torch.tensor(5.0).bfloat16(), 0.999) == torch.tensor(5.893).bfloat16()
    assert torch_ext.stdtrit(4, 1 - 1e-9).item() == pytest.approx(234.02761)
    assert torch_ext.ndtri(1 - 1e-9).item() == pytest.approx(5.9978070)
    assert torch_ext.log(1e-60, out=torch.empty(0)).item() == pytest.approx(-138.15511)
    assert torch_ext.xlogy(1, 1e-60).item() == pytest.approx(-138.15511)
    assert torch_ext.polygamma(0, -1 + 1e-9).item() == pytest.approx(-1e9)
    exact = float(mp.gammainc(mp.mpf(0.0625), 0, 1e-50, regularized=True))
    assert torch_ext.igamma_(torch.tensor(0.0625), 1e-50).item() == pytest.approx(exact)


def test_a_gradient_passes_a_number():
    df = torch.tensor(5.0, requires_grad=True)
    wide = df.detach().double().requires_grad_()
    torch_ext.stdtrit(df, 0.999).backward()
    ext.stdtrit(wide, wide.new_tensor(0.999)).backward()
    assert df.grad == wide.grad.float()


@pytest.mark.parametrize(
    "call",
    [
        lambda x, real, whole: torch_ext.stdtr(real(2.5), x),
        lambda x, real, whole: torch_ext.i0(real(2.5)),
        lambda x, real, whole: torch_ext.polygamma(whole(2), x),
        lambda x, real, whole: torch_ext.clamp(x, whole(0), max=real(0.5)),
        lambda x, real, whole: torch_ext.elu(-x, alpha=real(2)),
        lambda x, real, whole: torch_ext.legendre_polynomial_p(x, whole(3)),
        lambda x, real, whole: torch_ext.arange(whole(3)),
        lambda x, real, whole: torch_ext.linspace(real(0.5), whole(2), whole(3), endpoint=False),
    ],
)
@pytest.mark.parametrize("types", [(np.float32, np.int64), (np.float64, np.uint8)], ids=str)
def test_numpy_scalars_are_numbers(call, types):
    x = torch.rand(3)
    assert_same_bits(call(x, *types), call(x, float, int))


def test_a_numpy_scalar_in_compiled_code():
    x = torch.rand(3)
    compiled = torch.compile(lambda df: torch_ext.stdtr(df, x), backend="aot_eager")
    torch.testing.assert_close(compiled(np.float32(2.5)), torch_ext.stdtr(2.5, x))


@pytest.mark.parametrize("array", [np.ones(2), np.array(1.0)])
def test_an_array_is_refused(array):
    with pytest.raises(TypeError, match=r"stdtr\(\) takes tensors, not NumPy arrays"):
        torch_ext.stdtr(torch.ones(2), t=array)


OF_A_SIZE = {
    "arange": lambda x: torch_ext.arange(1, x.size(0), 0.5),
    "ops.arange": lambda x: ext.arange(x.size(0)),
    "clamp": lambda x: torch_ext.clamp(x * 9, 1, x.size(0)),
    "elu": lambda x: torch_ext.elu(-x, x.size(0)),
    "i0": lambda x: torch_ext.i0(x.size(0)) + x,
    "linspace's end": lambda x: torch_ext.linspace(0, x.size(0), 3),
    "polynomial": lambda x: torch_ext.chebyshev_polynomial_t(x, x.size(0)),
    "softplus": lambda x: torch_ext.softplus(x, x.size(0)),
    "stdtr": lambda x: torch_ext.stdtr(x.shape[0] - 1, x),
    "zeta": lambda x: torch_ext.zeta(x.size(0), x),
}
# Their schemas, like ATen's, say `int`. Export refuses to leave such a size open.
OF_AN_INT = {
    "linspace": lambda x: torch_ext.linspace(0, 1, x.size(0)),
    "linspace without its end": lambda x: torch_ext.linspace(0, 1, x.size(0), endpoint=False),
    "ops.linspace.default": lambda x: ext.linspace.default(0, 1, x.size(0)),
    "kaiser_window": lambda x: torch_ext.kaiser_window(x.size(0)),
    "polygamma": lambda x: torch_ext.polygamma(x.size(0), x),
}
SHORT, LONG = torch.linspace(0.1, 0.9, 3), torch.linspace(0.2, 0.8, 5)


class Calling(torch.nn.Module):
    def __init__(self, *functions):
        super().__init__()
        self.functions = functions

    def forward(self, x):
        return [function(x) for function in self.functions]


def exported(module):
    shapes = {"x": {0: torch.export.Dim("n", min=2, max=99)}}
    return torch.export.export(module, (SHORT,), dynamic_shapes=shapes, strict=False)


def assert_follows(traced, module):
    torch.testing.assert_close(list(traced(LONG)), module(LONG))


@pytest.mark.parametrize("name", OF_A_SIZE | OF_AN_INT)
@pytest.mark.filterwarnings("ignore")
def test_tracers_follow_a_size(name):
    module = Calling((OF_A_SIZE | OF_AN_INT)[name])
    assert_follows(torch.jit.trace(module, SHORT, strict=False), module)
    assert_follows(torch.fx.symbolic_trace(module), module)
    if name in OF_A_SIZE:
        assert_follows(exported(module).module(), module)
    else:
        with pytest.raises(torch._dynamo.exc.UserError, match="Constraints violated"):
            exported(module)


@pytest.mark.filterwarnings("ignore")
def test_the_tracer_refuses_what_it_cannot_follow():
    with pytest.raises(RuntimeError, match="cannot follow a tensor as beta"):
        torch.jit.trace(lambda x: torch_ext.kaiser_window(4, True, x.size(0)), SHORT)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_aot_inductor_follows_a_size():
    module = Calling(*OF_A_SIZE.values())
    package = torch._inductor.aoti_compile_and_package(exported(module))
    assert_follows(torch._inductor.aoti_load_package(package), module)


@pytest.mark.filterwarnings("ignore")
def test_torchscript():
    def function(x):
        written = -x
        torch_ext.elu(written, 2.0, True)  # the operator's third argument is a scale
        ranges = torch_ext.linspace(0, 1, x.size(0)) + torch_ext.arange(x.size(0))
        return torch_ext.i0(x) + torch_ext.gammaln(x) + torch_ext.stdtr(x, x) + ranges + written

    assert_same_bits(torch.jit.script(function)(LONG), function(LONG))
