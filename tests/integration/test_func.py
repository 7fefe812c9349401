"""torch.func, over the whole table."""

import itertools
from functools import partial

import pytest
import torch
from torch import func
from torch.autograd import functional
from torch.fx.experimental.proxy_tensor import make_fx

from tests.sampling import each_spec, one_per_signature, public
from tests.support import REGULAR, WITH_TENSORS, assert_same_bits, calls, ext, functions

every_spec = pytest.mark.parametrize("spec", WITH_TENSORS)


@pytest.fixture(autouse=True)
def _no_looping_fallback():
    torch._C._functorch._set_vmap_fallback_enabled(False)
    yield
    torch._C._functorch._set_vmap_fallback_enabled(True)


@every_spec
def test_vmap(spec, device):
    for form, (function, tensors) in enumerate(functions(spec, torch.float32, device)):
        batches = [torch.stack([t, t * 0.9, t * 0.7]) for t in tensors]
        for in_dims in itertools.product([0, -1, None], repeat=len(tensors)):
            if all(d is None for d in in_dims) or (form == 1 and in_dims[0] is None):
                continue
            pairs = list(zip(batches, in_dims, strict=True))
            actual = func.vmap(function, in_dims)(
                *(b[0] if d is None else b.movedim(0, d) for b, d in pairs)
            )
            looped = [function(*(b[0 if d is None else i] for b, d in pairs)) for i in range(3)]
            assert_same_bits(actual, torch.stack(looped))


@every_spec
def test_nested_vmap(spec, device):
    for function, tensors in functions(spec, torch.float32, device):
        expected = function(*tensors)
        actual = func.vmap(func.vmap(function))(*(t.expand(2, 3, *t.shape) for t in tensors))
        assert_same_bits(actual, expected.expand(2, 3, *expected.shape))


def test_vmap_promotes_as_one_sample_would(device):
    bounds = torch.tensor([-5, 7], device=device)
    clamp_min = func.vmap(ext.clamp_min, (None, 0))
    for dtype, wide in [(torch.float16, bounds.double()), (torch.uint8, bounds)]:
        result = clamp_min(torch.tensor([1, 9], dtype=dtype, device=device), wide)
        assert (result.dtype, result.tolist()) == (dtype, [[1, 9], [7, 9]])
    with pytest.raises(RuntimeError, match="without overflow"):
        clamp_min(result[0], bounds * 100)


@pytest.mark.parametrize("dtype", [torch.int64, torch.float32])
def test_vmap_does_not_round_a_degree(dtype, device):
    """bfloat16 cannot hold 301, and T_n(-1) = (-1)^n."""
    x = torch.full((2,), -1, dtype=torch.bfloat16, device=device)
    degrees = torch.tensor([301, 302], dtype=dtype, device=device)
    result = func.vmap(ext.chebyshev_polynomial_t, (None, 0))(x, degrees)
    assert (result.dtype, result.tolist()) == (x.dtype, [[-1, -1], [1, 1]])


def test_vmap_refuses_to_write_a_batch_into_one_tensor():
    with pytest.raises(RuntimeError, match="unbatched self"):
        func.vmap(ext.clamp_min_, (None, 0))(torch.ones(2), torch.ones(2, 2))


@each_spec(WITH_TENSORS, quick=public(WITH_TENSORS))
def test_derivatives(spec, device):
    for function, tensors in functions(spec, torch.float64, device, size=3):
        every = tuple(range(len(tensors)))

        def total(*inputs, function=function):
            return function(*inputs).square().sum()

        jacobian = functional.jacobian(function, tensors)
        torch.testing.assert_close(func.jacrev(function, every)(*tensors), jacobian)
        torch.testing.assert_close(func.jacfwd(function, every)(*tensors), jacobian)
        torch.testing.assert_close(
            func.grad(total, every)(*tensors), functional.jacobian(total, tensors)
        )
        if spec.orders < 2:
            continue
        hessian = functional.hessian(total, tensors)
        torch.testing.assert_close(func.hessian(total, every)(*tensors), hessian)
        torch.testing.assert_close(func.jacfwd(func.jacfwd(total, every), every)(*tensors), hessian)


def write(call, out_argument, destination):
    destination = destination.clone()
    if out_argument in call.kwargs:
        call.op(*call.args, **call.kwargs | {out_argument: destination[...]})
    else:
        call.op(destination[...], *call.args[1:], **call.kwargs)
    return destination


@each_spec(REGULAR, quick=public(REGULAR) + one_per_signature(REGULAR))
def test_functionalize(spec, device):
    for call in calls(spec, torch.float32, device)[1:]:
        destination = call.destination
        graph = make_fx(func.functionalize(partial(write, call, spec.out_argument)))(destination)
        assert_same_bits(graph(destination), write(call, spec.out_argument, destination))
        operators = [node.target for node in graph.graph.nodes if node.op == "call_function"]
        assert not any(operator._schema.is_mutable for operator in operators)


def test_functionalize_does_not_wrap_integers():
    x = torch.ones(2, dtype=torch.int8)
    with pytest.raises(RuntimeError, match="without overflow"):
        func.functionalize(ext.clamp_min_)(x, torch.tensor([0, 999]))
