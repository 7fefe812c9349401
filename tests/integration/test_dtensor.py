"""Two gloo processes on the loopback interface run every operator on sharded tensors."""

import itertools

import torch
import torch.distributed as dist
from torch.distributed.tensor import (
    DTensor,
    Partial,
    Replicate,
    Shard,
    distribute_tensor,
    init_device_mesh,
)
from torch.distributed.tensor.debug import CommDebugMode

from tests.sampling import SAMPLE, one_per_signature
from tests.support import WITH_TENSORS, assert_same_bits, functions

RANKS = 2


def check_sharded(spec, mesh, dim):
    """Uneven shards, a broadcast operand, every form, and backward: all without communication."""
    shape = (5, 4)
    whole = spec.tensors(shape, torch.float64)
    if len(whole) > 1:
        whole[-1] = whole[-1][:1]
    whole = [t.requires_grad_() for t in whole]
    spread = [
        distribute_tensor(
            t.detach(), mesh, [Shard(dim) if t.shape[dim] > 1 else Replicate()]
        ).requires_grad_()
        for t in whole
    ]
    expected = spec.call(spec.ours, *whole)
    ones = distribute_tensor(torch.ones(shape, dtype=torch.float64), mesh, [Shard(dim)])

    with CommDebugMode() as communication:
        results = [spec.call(spec.ours, *spread)]
        gradients = torch.autograd.grad(results[0], spread, ones, allow_unused=True)
        with torch.no_grad():
            results.append(spec.call(spec.ours, *spread, **{spec.out_argument: ones.clone()}))
            if spec.inplace is not None:
                results.append(spec.call(spec.inplace, spread[0].clone(), *spread[1:]))
    assert communication.get_total_counts() == 0, spec.name

    for result in results:
        assert result.placements == (Shard(dim),)
        assert_same_bits(result.full_tensor(), expected)
    wanted = torch.autograd.grad(expected.sum(), whole, allow_unused=True)
    torch.testing.assert_close([g if g is None else g.full_tensor() for g in gradients], wanted)


def check_partial(spec, mesh):
    function, tensors = next(functions(spec, torch.float64, "cpu"))
    whole = [t.requires_grad_() for t in tensors]
    halves = [
        DTensor.from_local(t.detach() / RANKS, mesh, [Partial()]).requires_grad_() for t in whole
    ]
    result, expected = function(*halves).full_tensor(), function(*whole)
    assert_same_bits(result, expected)
    gradients = torch.autograd.grad(result.sum(), halves, allow_unused=True)
    wanted = torch.autograd.grad(expected.sum(), whole, allow_unused=True)
    torch.testing.assert_close([g if g is None else g.full_tensor() for g in gradients], wanted)


def check_strided_shards(spec, mesh):
    """As a sequence-parallel tensor has after `flatten`."""
    whole = spec.tensors((3, 4, 2), torch.float64)
    spread = [distribute_tensor(t, mesh, [Shard(1)]).flatten(0, 1) for t in whole]
    with CommDebugMode() as communication:
        results = [spec.call(spec.ours, *spread)]
        if spec.inplace is not None:
            results.append(spec.call(spec.inplace, spread[0].clone(), *spread[1:]))
    assert communication.get_total_counts() == 0, spec.name
    for result in results:
        assert result.placements == spread[0].placements
        assert_same_bits(result.full_tensor(), spec.call(spec.ours, *whole).flatten(0, 1))


def worker(rank, rendezvous, sample):
    torch.manual_seed(0)
    dist.init_process_group("gloo", f"file://{rendezvous}", rank=rank, world_size=RANKS)
    mesh = init_device_mesh("cpu", (RANKS,))
    specs = one_per_signature(WITH_TENSORS) if sample else WITH_TENSORS
    pointwise = [spec for spec in specs if not spec.is_factory]
    for spec, dim in itertools.product(pointwise, (0, 1)):
        check_sharded(spec, mesh, dim)
    for spec in specs:
        check_partial(spec, mesh)
    if torch.__version__ >= "2.13":  # before, such a tensor cannot be flattened
        for spec in pointwise:
            check_strided_shards(spec, mesh)
    dist.destroy_process_group()


def test_every_operator(tmp_path, monkeypatch, share):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    torch.multiprocessing.spawn(worker, (tmp_path / "rendezvous", share is SAMPLE), nprocs=RANKS)
