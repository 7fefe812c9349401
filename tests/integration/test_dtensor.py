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
from tests.support import WITH_TENSORS, assert_same_bits, ext, functions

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


def check_rows(spec, mesh):
    """Shards of whole rows need no communication. Rows that are split are gathered."""
    whole = [t.requires_grad_() for t in spec.tensors((5, 3, 4), torch.float64)]
    expected = spec.call(spec.ours, *whole)
    wanted = torch.autograd.grad(expected, whole, expected)
    for dim in range(3):
        spread = [distribute_tensor(t.detach(), mesh, [Shard(dim)]).requires_grad_() for t in whole]
        with CommDebugMode() as communication:
            result = spec.call(spec.ours, *spread)
            gradients = torch.autograd.grad(result, spread, result)
        assert (communication.get_total_counts() == 0) == (dim < 2), spec.name
        assert_same_bits(result.full_tensor(), expected)
        torch.testing.assert_close([g.full_tensor() for g in gradients], wanted)


def check_a_shard_behind_a_reduction(mesh):
    whole = torch.randn(3, 4, 5)
    result = ext.logsumexp(distribute_tensor(whole, mesh, [Shard(2)]), [0])
    assert result.placements == (Shard(1),)
    assert_same_bits(result.full_tensor(), ext.logsumexp(whole, [0]))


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


def check_masks_and_losses(mesh):
    def program(p, y):
        kept = ext.masked_fill(ext.where(y > 0.3, p, 0.5), y > 0.8, 0.25)
        return ext.binary_cross_entropy(kept, y) + ext.binary_cross_entropy_with_logits(kept, y)

    whole = [t.requires_grad_() for t in torch.rand(2, 6, 4, dtype=torch.float64)]
    spread = [distribute_tensor(t.detach(), mesh, [Shard(0)]).requires_grad_() for t in whole]
    result, expected = program(*spread).full_tensor(), program(*whole)
    gradients = [g.full_tensor() for g in torch.autograd.grad(result, spread)]
    torch.testing.assert_close(
        (result, gradients), (expected, torch.autograd.grad(expected, whole))
    )


def worker(rank, rendezvous, sample):
    torch.manual_seed(0)
    dist.init_process_group("gloo", f"file://{rendezvous}", rank=rank, world_size=RANKS)
    mesh = init_device_mesh("cpu", (RANKS,))
    specs = one_per_signature(WITH_TENSORS) if sample else WITH_TENSORS
    pointwise = [spec for spec in specs if spec.is_pointwise]
    for spec, dim in itertools.product(pointwise, (0, 1)):
        check_sharded(spec, mesh, dim)
    for spec in specs:
        check_partial(spec, mesh)
        if spec.is_along_dimension:
            check_rows(spec, mesh)
    check_a_shard_behind_a_reduction(mesh)
    check_masks_and_losses(mesh)
    if torch.__version__ >= "2.13":  # before, such a tensor cannot be flattened
        for spec in pointwise:
            check_strided_shards(spec, mesh)
    dist.destroy_process_group()


def test_every_operator(tmp_path, monkeypatch, share):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    torch.multiprocessing.spawn(worker, (tmp_path / "rendezvous", share is SAMPLE), nprocs=RANKS)
