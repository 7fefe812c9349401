"""The functions of complex tensors, and polar: their values, and all that surrounds a call."""

import cmath
import itertools
import math
import random
from contextlib import nullcontext

import mpmath as mp
import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.autograd import gradcheck, gradgradcheck

import torch_ext
from specs.accuracy import PRECISION_BITS, ulp_error
from specs.bounds import FIRST_DERIVATIVE
from specs.references.complex_plane import FUNCTIONS
from specs.spec import COMPLEX
from tests.layouts import random_shape, scatter
from tests.sampling import slow
from tests.support import assert_same_bits, ext, inf, layout, nan

BOUND = 3  # ULP, in each part
UNARY = [name for name in FUNCTIONS if name != "polar"]
EVERY_NAME = [*FUNCTIONS, "pow"]
SLOPES = {
    "exp": mp.exp,
    "expm1": mp.exp,
    "log": lambda z: 1 / z,
    "log1p": lambda z: 1 / (1 + z),
    "sqrt": lambda z: 1 / (2 * mp.sqrt(z)),
    "sinh": mp.cosh,
    "cosh": mp.sinh,
    "tanh": lambda z: mp.sech(z) ** 2,
    "sin": mp.cos,
    "cos": lambda z: -mp.sin(z),
    "tan": lambda z: mp.sec(z) ** 2,
}
SPECIAL = [s * v for v in (0.0, 0.5, 2.0, inf) for s in (1, -1)] + [nan]


def hard_points(dtype, count):
    """`count` points from each region in which a textbook formula fails."""
    rng, info = random.Random(0), torch.finfo(dtype)
    least, most = math.log2(info.tiny * info.eps), math.log2(info.max) - 0.01

    def of_size(low, high):
        return rng.choice([-1, 1]) * 2 ** rng.uniform(low, high)

    def nearly(x):
        return x * (1 + rng.choice([0, of_size(-40, -2)]))

    def either_way(x, y):
        return rng.sample([x, y], 2)

    def on_unit_circle(t):
        return either_way(nearly(math.cos(t)), math.sin(t))

    def where_log1p_cancels(t):
        return nearly(-2 * math.sin(t / 2) ** 2), math.sin(t)

    def where_expm1_cancels(y):
        y = torch.tensor(y, dtype=dtype.to_real()).item()
        return nearly(-math.log1p(-2 * math.sin(y / 2) ** 2)) if math.cos(y) > 0 else 1, y

    regions = [
        lambda: (rng.uniform(-5, 5), rng.uniform(-5, 5)),
        lambda: (of_size(-12, 2), of_size(-12, 2)),
        lambda: (of_size(least, most), of_size(least, most)),
        lambda: (of_size(least, least + 60), of_size(least, least + 60)),
        lambda: (of_size(most - 2, most), of_size(most - 2, most)),
        # e^x is out of range, and a sine may bring it back.
        lambda: either_way(rng.uniform(-1.5, 1.5) * most, of_size(least, least + 40)),
        lambda: either_way(nearly(math.log(info.max)) + rng.random(), of_size(-2, 40)),
        lambda: either_way(nearly(rng.randrange(1, 300) * math.pi / 2), of_size(-30, 3)),
        lambda: on_unit_circle(of_size(-20, 2)),
        lambda: where_log1p_cancels(rng.choice([of_size(least / 2, 0), of_size(-4, 2)])),
        lambda: where_expm1_cancels(rng.choice([of_size(least / 2, 0), of_size(-4, 2)])),
        lambda: where_expm1_cancels(of_size(0, rng.choice([40, most]))),
    ]
    points = [complex(*region()) for region in regions for _ in range(count)]
    return torch.tensor(points, dtype=torch.complex128).to(dtype)


def special_points(dtype):
    return torch.tensor([complex(*pair) for pair in itertools.product(SPECIAL, repeat=2)]).to(dtype)


def arguments_from(name, z):
    if name == "polar":
        return z.real.clone(), z.imag.clone()
    return (z, z.conj_physical() * 0.5 + 1) if name == "pow" else (z,)


def apply(module, name, z):
    return getattr(module, name)(*arguments_from(name, z))


def leaves(name, shape, dtype=torch.complex128, device="cpu"):
    z = torch.randn(shape, dtype=dtype, device=device)
    return tuple(t.clone().requires_grad_() for t in arguments_from(name, z))


def assert_near_in_modulus(actual, exact, dtype, bound, context):
    if abs(exact) < torch.finfo(dtype).max:
        for got, part in ((actual.real, exact.real), (actual.imag, exact.imag)):
            assert ulp_error(got, part, dtype.to_real(), abs(exact)) <= bound, context


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_error_in_each_part(name, dtype, device, share):
    z = hard_points(dtype, share.count(320, one_in=16))
    z = z[(z.imag != 0) & z.isfinite()]  # mpmath has no signed zero
    bound = 1 if name in ("abs", "angle") else BOUND
    with mp.workprec(PRECISION_BITS):
        for point, value in zip(z.tolist(), apply(ext, name, z.to(device)).tolist(), strict=True):
            exact = FUNCTIONS[name](mp.mpf(point.real), mp.mpf(point.imag))
            for got, part in zip((value.real, value.imag), exact, strict=False):
                assert ulp_error(got, part, dtype.to_real()) <= bound, (point, value)


@pytest.mark.parametrize("y", [1e-100, 1e-5, 1.5, 1614642165.7266414, 1e22, 1e300, 2.0**1023])
def test_expm1_where_its_real_part_vanishes(y, device):
    with mp.workprec(1200):
        while mp.cos(y) < 0:
            y = math.nextafter(y, 0)
        x = float(-mp.log(mp.cos(y)))
        exact, _ = FUNCTIONS["expm1"](mp.mpf(x), mp.mpf(y))
    value = ext.expm1(torch.tensor(complex(x, y), dtype=torch.complex128, device=device))
    assert ulp_error(value.real.item(), exact, torch.float64) <= BOUND


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("name", SLOPES)
def test_error_of_the_gradient(name, dtype, device, share):
    z = hard_points(dtype, share.count(80, one_in=16))
    if name not in ("log", "log1p", "sqrt"):
        z = z[z.abs() < 1e15]  # mpmath would take long over the exponential
    z = z[(z.imag != 0) & z.isfinite()].to(device).requires_grad_()
    (gradient,) = torch.autograd.grad(getattr(ext, name)(z), z, torch.ones_like(z))
    bound = FIRST_DERIVATIVE.in_ulp(dtype.to_real())
    with mp.workprec(PRECISION_BITS):
        for point, value in zip(z.tolist(), gradient.tolist(), strict=True):
            exact = mp.conj(SLOPES[name](mp.mpc(point)))
            assert_near_in_modulus(value, exact, dtype, bound, (point, value))


@pytest.mark.parametrize(("dtype", "bound"), [(torch.complex64, 0.51), (torch.complex128, 2)])
def test_error_of_pow(dtype, bound, device, share):
    """In ULP of the modulus. In complex128, the bound grows with |w| from 100 on."""
    z = hard_points(dtype, share.count(160, one_in=16))
    z = z[(z.imag != 0) & z.isfinite()]
    w = torch.randn(len(z), dtype=dtype) * 10 ** torch.empty(len(z)).uniform_(-3, 3)
    w.imag[::3] = 0
    powers = ext.pow(z.to(device), w.to(device))
    with mp.workprec(PRECISION_BITS):
        for base, exponent, value in zip(z.tolist(), w.tolist(), powers.tolist(), strict=True):
            exact = mp.exp(exponent * mp.log(base))
            growth = max(1, abs(exponent) / 100) if dtype == torch.complex128 else 1
            assert_near_in_modulus(value, exact, dtype, bound * growth, (base, exponent, value))


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize(
    ("base", "exponent", "power"),
    [
        (complex(-4, 0.0), 0.5, complex(0, 2)),
        (complex(-4, -0.0), 0.5, complex(0, -2)),
        (complex(-1, 0.0), 1001, complex(-1, 0.0)),
        (complex(-1, 2**-100), 2, complex(1, -(2**-99))),
        (1j, 2**24 - 2, complex(-1, 0.0)),
        (0j, 0, 1),
        (complex(nan, inf), 0, 1),
        (0j, 2 + 1j, 0),
        (0j, -1, inf),
        (0j, 1j, complex(nan, nan)),
        (inf, -1 + 1j, 0),
        (2, inf, inf),
        (0.5j, inf, 0),
        (1, inf, 1),
        (2, nan, complex(nan, nan)),
    ],
)
def test_powers_on_an_axis_and_at_the_limits(base, exponent, power, dtype, device):
    z, w, expected = torch.tensor([[base], [exponent], [power]], dtype=dtype, device=device)
    parts = map(torch.view_as_real, (ext.pow(z, w), expected))
    torch.testing.assert_close(*parts, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("exponent", [-2, -1, -0.5, 0, 0.5, 1, 2, 3, 2 + 0j, 2.5, 1 - 2j])
def test_a_number_as_the_exponent(exponent, device):
    z = torch.randn(40, dtype=torch.complex128, device=device)
    with mp.workprec(PRECISION_BITS):
        for base, value in zip(z.tolist(), ext.pow(z, exponent).tolist(), strict=True):
            assert_near_in_modulus(value, mp.mpc(base) ** exponent, z.dtype, 8, base)
    few = z[:2].requires_grad_()
    assert gradcheck(lambda z: ext.pow(z, exponent), few, check_forward_ad=True)
    assert gradgradcheck(lambda z: ext.pow(z, exponent), few, fast_mode=True)


PI = math.pi
# Annex G of C17, for the upper half plane: x and y, and the parts of the value. A string stands for
# a number of either sign. cos(2) < 0 < sin(2), and sin(4) < 0.
UNDEFINED = [(2, inf, nan, nan), (2, nan, nan, nan), (nan, 2, nan, nan), (nan, nan, nan, nan)]
ANNEX_G = {
    "exp": [
        *UNDEFINED,
        (0.0, inf, nan, nan),
        (inf, 0.0, inf, 0.0),
        (inf, 2, -inf, inf),
        (-inf, 2, -0.0, 0.0),
        (-inf, inf, "0", "0"),
        (-inf, nan, "0", "0"),
        (inf, inf, "inf", nan),
        (inf, nan, "inf", nan),
        (nan, 0.0, nan, 0.0),
    ],
    "expm1": [
        *UNDEFINED,
        (-0.0, 0.0, -0.0, 0.0),
        (0.0, 0.0, 0.0, 0.0),
        (inf, 0.0, inf, 0.0),
        (inf, 2, -inf, inf),
        (-inf, 2, -1, 0.0),
        (-inf, inf, -1, "0"),
        (inf, nan, "inf", nan),
        (nan, 0.0, nan, 0.0),
    ],
    "log": [
        *UNDEFINED[1:],
        (-0.0, 0.0, -inf, PI),
        (0.0, 0.0, -inf, 0.0),
        (2, inf, inf, PI / 2),
        (-inf, 2, inf, PI),
        (inf, 2, inf, 0.0),
        (-inf, inf, inf, 3 * PI / 4),
        (inf, inf, inf, PI / 4),
        (-inf, nan, inf, nan),
        (nan, inf, inf, nan),
    ],
    "log1p": [
        *UNDEFINED[1:],
        (-0.0, 0.0, -0.0, 0.0),
        (-1, 0.0, -inf, 0.0),
        (-2, 0.0, 0.0, PI),
        (2, inf, inf, PI / 2),
        (-inf, 2, inf, PI),
        (inf, inf, inf, PI / 4),
        (inf, nan, inf, nan),
        (nan, inf, inf, nan),
    ],
    "sqrt": [
        *UNDEFINED[1:],
        (-0.0, 0.0, 0.0, 0.0),
        *((x, inf, inf, inf) for x in SPECIAL),
        (-inf, 2, 0.0, inf),
        (inf, 2, inf, 0.0),
        (-inf, nan, nan, "inf"),
        (inf, nan, inf, nan),
    ],
    "sinh": [
        *UNDEFINED,
        (0.0, inf, "0", nan),
        (0.0, nan, "0", nan),
        (inf, 0.0, inf, 0.0),
        (inf, 2, -inf, inf),
        (inf, inf, "inf", nan),
        (inf, nan, "inf", nan),
        (nan, 0.0, nan, 0.0),
    ],
    "cosh": [
        *UNDEFINED,
        (0.0, inf, nan, "0"),
        (0.0, nan, nan, "0"),
        (inf, 0.0, inf, 0.0),
        (inf, 2, -inf, inf),
        (inf, inf, "inf", nan),
        (inf, nan, inf, nan),
        (nan, 0.0, nan, "0"),
    ],
    "tanh": [
        *UNDEFINED,
        (0.0, inf, 0.0, nan),
        (0.0, nan, 0.0, nan),
        (inf, 0.5, 1, 0.0),
        (inf, 2, 1, -0.0),
        (inf, inf, 1, "0"),
        (inf, nan, 1, "0"),
        (nan, 0.0, nan, 0.0),
    ],
    "sgn": [*UNDEFINED[1:], (inf, 2, 1, 0.0), (-2, inf, -0.0, 1), (inf, nan, nan, nan)],
    "polar": [
        *UNDEFINED,
        (inf, 0.0, inf, 0.0),
        (inf, 2, -inf, inf),
        (0.0, inf, "0", "0"),
        (0.0, nan, nan, nan),
    ],
}
PARITY = {"sinh": -1, "cosh": 1, "tanh": -1, "sgn": -1}


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("name", ANNEX_G)
def test_annex_g(name, dtype, device):
    table = torch.tensor([list(map(float, row)) for row in ANNEX_G[name]], dtype=torch.float64)
    points, values = table.to(device, dtype.to_real()).split(2, dim=1)
    either_sign = [[isinstance(part, str) for part in row[2:]] for row in ANNEX_G[name]]
    either_sign = torch.tensor(either_sign, device=device)
    images = [((1, 1), (1, 1)), ((1, -1), (1, -1))]
    if name in PARITY:
        images.append(((-1, -1), (PARITY[name],) * 2))
    for of_point, of_value in images:
        z = torch.view_as_complex(points * points.new_tensor(of_point))
        actual = torch.view_as_real(apply(ext, name, z))
        expected = values * values.new_tensor(of_value)
        assert_same_bits(
            actual.abs().where(either_sign, actual), values.where(either_sign, expected)
        )


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("name", [name for name in UNARY if hasattr(cmath, name)])
def test_signed_zeros_and_cuts_are_those_of_cmath(name, dtype, device):
    z = special_points(dtype)
    z = z[z.isfinite() & ((z != 0) | (name != "log"))]
    expected = torch.tensor(list(map(getattr(cmath, name), z.tolist())), dtype=dtype)
    actual = getattr(ext, name)(z.to(device)).cpu()
    torch.testing.assert_close(actual, expected)
    assert torch.view_as_real(actual).signbit().equal(torch.view_as_real(expected).signbit())


@pytest.mark.parametrize("dtype", COMPLEX)
def test_the_limits_that_annex_g_defines_by_other_functions(dtype, device):
    z = special_points(dtype).to(device)
    iz = torch.complex(-z.imag, z.real)
    for name, value in (("sin", ext.sinh(iz)), ("tan", ext.tanh(iz))):
        parts = torch.view_as_real(getattr(ext, name)(z)), torch.stack([value.imag, -value.real], 1)
        torch.testing.assert_close(*parts, rtol=0, atol=0, equal_nan=True)
    assert_same_bits(ext.cos(z), ext.cosh(iz))
    torch.testing.assert_close(ext.abs(z), z.real.hypot(z.imag), equal_nan=True)
    torch.testing.assert_close(ext.angle(z), z.imag.atan2(z.real), equal_nan=True)


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("name", EVERY_NAME)
def test_neighbours_and_threads_leave_the_bits(name, dtype, device, threads):
    z = torch.cat([hard_points(dtype, 8), special_points(dtype)]).to(device)
    arguments, function = arguments_from(name, z), getattr(ext, name)
    alone = torch.stack([function(*point) for point in zip(*arguments, strict=True)])
    threads(3)
    order = torch.randint(len(z), (20_001,), device=device)
    assert_same_bits(function(*(t[order] for t in arguments)), alone[order])


@pytest.mark.parametrize("name", EVERY_NAME)
def test_any_layout(name, device, share):
    rng, ours, atens = random.Random(name), getattr(ext, name), getattr(torch, name)
    for _ in range(share.count(80)):
        z = torch.randn(random_shape(rng), dtype=rng.choice(COMPLEX), device=device)
        dense = arguments_from(name, z)
        tensors = [scatter(t, rng) for t in dense]
        if z.is_complex() and name != "polar" and rng.random() < 0.3:
            tensors[0] = scatter(dense[0].conj_physical(), rng).conj()
        context = [(t.shape, t.stride(), t.is_conj()) for t in tensors]
        expected, actual = ours(*dense), ours(*tensors)
        assert_same_bits(actual, expected, context)
        assert layout(actual) == layout(atens(*tensors)), context
        assert_same_bits(ours(*tensors, out=scatter(torch.zeros_like(expected), rng)), expected)
        with torch_ext.enabled(cuda=device == "cuda"):
            rerouted = atens(*tensors)
        assert_same_bits(rerouted, expected, context)
        assert layout(rerouted) == layout(actual), context
        if not tensors[0].is_conj():
            with FakeTensorMode() as mode:
                assert layout(ours(*map(mode.from_tensor, tensors))) == layout(actual), context


@pytest.mark.parametrize("name", [name for name in UNARY if name not in ("abs", "angle")])
def test_writing_through_a_conjugate_view(name, device):
    z = torch.randn(9, dtype=torch.complex64, device=device)
    expected, written = getattr(ext, name)(z.conj_physical()), z.clone()
    getattr(ext, f"{name}_")(written.conj())
    assert_same_bits(written, expected.conj_physical())
    getattr(ext, name)(z.conj(), out=written.zero_().conj())
    assert_same_bits(written, expected.conj_physical())


@pytest.mark.parametrize("name", EVERY_NAME)
def test_derivatives_in_both_modes(name, device):
    function, inputs = getattr(ext, name), leaves(name, 2, device=device)
    assert gradcheck(function, inputs, check_forward_ad=True, check_batched_grad=True)
    assert gradgradcheck(function, inputs, check_fwd_over_rev=True, fast_mode=True)


@pytest.mark.parametrize("name", EVERY_NAME)
def test_three_orders_are_atens(name, device):
    inputs = leaves(name, 7, device=device)
    if name == "polar":  # ATen's gradient has the wrong sign for a negative modulus
        inputs[0].detach().abs_()
    weights = torch.randn(3, 7, dtype=torch.complex128, device=device)

    def gradients(function):
        results = [function(*inputs)]
        for weight in weights:
            loss = sum((result * weight).real.square().sum() for result in results)
            results = torch.autograd.grad(loss, inputs, create_graph=True)
            yield results

    expected = list(gradients(getattr(torch, name)))
    torch.testing.assert_close(list(gradients(getattr(ext, name))), expected)
    with torch_ext.enabled(cuda=device == "cuda"):
        torch.testing.assert_close(list(gradients(getattr(torch, name))), expected)


@pytest.mark.parametrize("name", EVERY_NAME)
def test_a_zero_gradient_or_tangent_hides_any_slope(name, device):
    function = getattr(ext, name)
    inputs = arguments_from(name, special_points(torch.complex64).to(device))
    result, pull_back = torch.func.vjp(function, *inputs)
    _, tangent = torch.func.jvp(function, inputs, tuple(map(torch.zeros_like, inputs)))
    for zeros in (*pull_back(torch.zeros_like(result)), tangent):
        assert not zeros.count_nonzero()


@pytest.mark.parametrize("name", ["abs", "angle", "sgn"])
def test_the_gradient_at_zero_is_zero(name, device):
    z = torch.zeros(2, dtype=torch.complex64, device=device, requires_grad=True)
    result = getattr(ext, name)(z)
    assert not result.count_nonzero()
    assert not torch.autograd.grad(result, z, torch.ones_like(result))[0].count_nonzero()


def test_polar_has_gradients_at_a_modulus_of_any_sign(device):
    size = torch.tensor([[-2.0], [0.0], [3.0]], dtype=torch.float64, device=device)
    inputs = (size.requires_grad_(), torch.randn_like(size.T).requires_grad_())
    assert gradcheck(ext.polar, inputs, check_forward_ad=True)
    assert gradgradcheck(ext.polar, inputs, check_fwd_over_rev=True)
    assert gradcheck(lambda angle: ext.polar(size.detach(), angle), inputs[1])


@pytest.mark.parametrize("name", EVERY_NAME)
def test_vmap(name, device):
    function = getattr(ext, name)
    inputs = arguments_from(name, torch.randn(3, 4, dtype=torch.complex64, device=device))
    assert_same_bits(torch.func.vmap(function, 1, 1)(*inputs), function(*inputs))
    first, *rest = inputs
    batched = torch.func.vmap(lambda row: function(row, *(t[0] for t in rest)))(first)
    assert_same_bits(batched, function(first, *(t[0] for t in rest)))


@pytest.mark.filterwarnings("ignore:Torchinductor does not support code generation for complex")
@pytest.mark.parametrize("module", [torch_ext, torch], ids=["ours", "in the mode"])
@pytest.mark.parametrize("backend", ["aot_eager", slow("inductor")])
def test_compiled_code_gives_eagers_values_and_gradients(module, backend, device):
    def function(inputs):
        return [getattr(module, name)(*inputs[name]) for name in EVERY_NAME]

    def outcome(function):
        results = function(inputs)
        tensors = list(itertools.chain(*inputs.values()))
        return results, torch.autograd.grad(results, tensors, [r.detach() + 1 for r in results])

    inputs = {name: leaves(name, 20, torch.complex64, device) for name in EVERY_NAME}
    torch._dynamo.reset()
    with torch_ext.enabled(cuda=device == "cuda") if module is torch else nullcontext():
        compiled = outcome(torch.compile(function, backend=backend, fullgraph=True))
        torch.testing.assert_close(compiled, outcome(function), rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("name", EVERY_NAME)
def test_the_mode_takes_the_call_and_leaves_atens_node(name):
    function, inputs = getattr(torch, name), leaves(name, 5)
    stock = function(*inputs)
    torch_ext.rerouted(reset=True)
    with torch_ext.enabled():
        result = function(*inputs)
    assert torch_ext.rerouted() == {name: 1}
    assert type(result.grad_fn) is type(stock.grad_fn)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int8, torch.int64])
@pytest.mark.parametrize("name", ["abs", "angle", "sgn"])
def test_real_values_are_atens(name, dtype, device):
    values = SPECIAL if dtype.is_floating_point else [torch.iinfo(dtype).min, -3, 0, 1, 127]
    x = torch.tensor(values * 40, dtype=dtype, device=device)
    assert_same_bits(getattr(ext, name)(x), getattr(torch, name)(x))


@pytest.mark.parametrize("name", ["abs", "angle"])
@pytest.mark.parametrize("dtype", [torch.float16, torch.float64, torch.complex64])
def test_a_real_result_is_cast_to_out(name, dtype, device):
    z = torch.randn(5, dtype=torch.complex64, device=device)
    out = getattr(torch_ext, name)(z, out=z.new_empty(0, dtype=dtype))
    assert_same_bits(out, getattr(ext, name)(z).to(dtype))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda z, x: ext.abs_(z), "In-place abs is not supported"),
        (lambda z, x: ext.abs(x, out=z), "Found dtype"),
        (lambda z, x: ext.abs(z.cdouble(), out=z), "Found dtype"),
        (lambda z, x: ext.sqrt(z, out=x), "can't be cast"),
        (lambda z, x: ext.polar(x, x.double(), out=z), "for angle"),
        (lambda z, x: ext.polar(x.double(), x.double(), out=z), "for out"),
        (lambda z, x: ext.polar(x.long(), x.long(), out=z), "does not support dtype int64"),
        (lambda z, x: ext.abs_backward(z, z, grad_input=z), "grad_output must be real"),
        (lambda z, x: ext.polar_gradients(z, z, x, [True, True]), "must be real"),
    ],
)
def test_bad_input_writes_nothing(call, message, device):
    z, x = torch.full((3,), 3 + 4j, device=device), torch.full((3,), -2.0, device=device)
    with pytest.raises(RuntimeError, match=message):
        call(z, x)
    assert (z.tolist(), x.tolist()) == ([3 + 4j] * 3, [-2] * 3)
