"""Random programs, threads, worker processes and the limits of memory."""

import copy
import os
import random
import sys

import pytest
import torch

from specs.inputs import random_bits
from specs.spec import FLOATING, INTEGER, Uniform
from tests.layouts import random_shape, scatter
from tests.sampling import slow
from tests.support import POINTWISE, REGULAR, assert_same_bits, inf, layout, nan, run_python

PROGRAMS = int(os.environ.get("STRESS_PROGRAMS", "40"))
IN_ATEN = [s for s in POINTWISE if s.aten is not None and s.exact and not s.is_derivative]
EXTREMES = [
    0,
    -0.0,
    1,
    -1,
    3,
    0.5,
    1e-320,
    1e38,
    -1e308,
    2**31,
    -(2**63),
    2**63 - 1,
    inf,
    -inf,
    nan,
]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and counters")


def random_view(pool, rng):
    """Of a tensor that later steps may also read and write."""
    view = rng.choice(pool)
    for dim in range(view.dim()):
        if rng.random() < 0.3:
            view = view.narrow(dim, rng.randrange(view.shape[dim] + 1) % max(view.shape[dim], 1), 1)
    return view


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_a_random_program(seed, device):
    """Views of a few buffers go through every form. ATen runs each step on a copy."""
    rng = random.Random(seed)
    torch.manual_seed(seed)
    shape = tuple(min(size, 40) or 1 for size in random_shape(rng))
    pool = [
        scatter(torch.zeros(shape, dtype=rng.choice(FLOATING[:2]), device=device), rng)
        for _ in range(3)
    ]
    for _ in range(30):
        spec = rng.choice(IN_ATEN)
        ranges = [a for a in spec.arguments if isinstance(a, Uniform)]
        low, high = max(0.3, *(a.low for a in ranges)), min(a.high for a in ranges)
        for tensor in pool:
            tensor.uniform_(low, high)
        inputs = [random_view(pool, rng) for _ in ranges]
        out = rng.choice([None, None, rng.choice(pool)]) if spec.aten_has_out else None
        if out is not None:
            inputs[0] = inputs[0].expand(shape)

        def run(operator, tensors, spec=spec):
            options = {} if tensors[-1] is None else {"out": tensors[-1]}
            try:
                return spec.call(operator, *tensors[:-1], **options)
            except RuntimeError as error:
                return error

        # An output that overlaps an input in part is undefined where ATen cannot detect it.
        aliased = out is not None and any(
            t.untyped_storage() is out.untyped_storage() and not t.is_set_to(out) for t in inputs
        )
        expected = run(spec.aten, copy.deepcopy([*inputs, out]))
        # ATen's float32 polynomials lose their digits beside a root.
        values = run(spec.aten, [*(t.double() for t in inputs), None])
        actual = run(spec.ours, [*inputs, out])
        assert aliased or torch.is_tensor(actual) == torch.is_tensor(expected), (actual, expected)
        if not aliased and torch.is_tensor(expected):
            assert layout(actual) == layout(expected), spec.name
            torch.testing.assert_close(
                actual, values.to(actual.dtype), rtol=1e-3, atol=1e-4, msg=spec.name
            )


@pytest.mark.parametrize("spec", REGULAR)
def test_extreme_arguments_give_a_result_or_an_error(spec, device):
    """Whatever comes back must come back again, and an error must leave `out` as it was."""
    rng = random.Random(spec.name)
    for _ in range(PROGRAMS // 4):
        dtype = rng.choice(FLOATING + INTEGER[:2] + INTEGER[-1:])
        args, _ = spec.sample(5, torch.float32, device)
        for i, argument in enumerate(args):
            if torch.is_tensor(argument):
                args[i] = random_bits(argument.numel(), dtype).view(argument.shape).to(device)
            elif isinstance(argument, int | float) and rng.random() < 0.5:
                # A length between these would be granted, and then fill the memory.
                args[i] = rng.choice([e for e in EXTREMES if e != 2**31 or not spec.is_factory])
        out = torch.full((5,), 7, dtype=dtype, device=device)
        try:
            first = spec.ours(*args, **spec.keywords, **{spec.out_argument: out.new_empty(0)})
        except (RuntimeError, IndexError) as error:
            assert "INTERNAL" not in str(error)
            with pytest.raises((RuntimeError, IndexError)):
                spec.ours(*args, **spec.keywords, **{spec.out_argument: out})
            assert (out == 7).all()
        else:
            again = spec.ours(*args, **spec.keywords, **{spec.out_argument: out.new_empty(0)})
            assert_same_bits(again, first)


def test_first_calls_from_many_threads():
    code = """
import threading, torch, torch_ext
from concurrent.futures import ThreadPoolExecutor
from tests.support import POINTWISE, bits
specs = [s for s in POINTWISE if not s.is_derivative]
samples = [s.tensors((5000,), torch.float32) for s in specs]
barrier = threading.Barrier(8)
def work(_):
    results = []
    for spec, tensors in zip(specs, samples):
        inputs = [t.clone().requires_grad_() for t in tensors]
        barrier.wait()
        value = spec.call(spec.ours, *inputs)
        results += torch.autograd.grad(value.sum(), inputs, materialize_grads=True)
        results.append(value.detach())
    return bits(torch.cat(results))
first, *others = ThreadPoolExecutor(8).map(work, range(8))
assert all(first.equal(other) for other in others)
"""
    run_python("-c", code)


class Computed(torch.utils.data.Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        import torch_ext

        return torch_ext.log_iv(index, torch_ext.linspace(1, 50, 50_000))


@pytest.mark.parametrize("context", ["fork", slow("spawn")])
def test_data_loader_workers(context, threads):
    threads(2)
    expected = torch.stack([Computed()[i] for i in range(4)])  # starts the threads before the fork
    loader = torch.utils.data.DataLoader(
        Computed(), num_workers=2, multiprocessing_context=context, timeout=120
    )
    assert_same_bits(torch.cat(list(loader)), expected)


@pytest.mark.slow
@linux_only
@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitizer reserves the address space")
def test_a_failed_allocation():
    code = """
import resource, torch, torch_ext
x = torch.ones(1).expand(2**30)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**29,) * 2)
torch_ext.enable()
for call in (lambda: torch_ext.i0(x), lambda: torch.i0(x), lambda: torch_ext.arange(2**30)):
    try:
        call()
    except RuntimeError as error:
        print("allocate" in str(error))
out = torch.ones(2)
try:
    torch_ext.i0(x, out=out)
except RuntimeError:
    print(torch_ext.log(out).sum().item())
"""
    assert run_python("-c", code).stdout.split() == ["True", "True", "True", "0.0"]


@pytest.mark.slow
@linux_only
@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitizer holds on to freed memory")
def test_a_million_calls_leak_nothing():
    code = """
import resource, torch, torch_ext
x, leaf = torch.rand(4, 4), torch.rand(4, requires_grad=True)
torch_ext.enable()
def repeat(times):
    for i in range(times):
        torch_ext.elu(x, 2.0), torch.ops.ext.clamp(x, max=1, out=x), torch.lgamma(x.T)
        torch_ext.arange(3, dtype=torch.int8), torch.i0(leaf)
        if i % 20 == 0:
            torch_ext.betainc(2, leaf, leaf).sum().backward()
            try:
                torch_ext.clamp(x)
            except RuntimeError:
                pass
    return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
print(-repeat(20_000) + repeat(200_000))
"""
    assert int(run_python("-c", code).stdout) < 2**20  # five bytes in each round
