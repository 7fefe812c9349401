"""Other libraries' versions of a case, or None where they have none. Each is imported on use.

JAX starts a thread per core, so compare it in a process pinned to one: `taskset -c 0 python ...`.
On a GPU it takes most of the memory, unless XLA_PYTHON_CLIENT_PREALLOCATE=false.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from benchmarks.cases import Case
from specs.spec import NARROW

Timed = Callable[[], object] | None

# Where SciPy's and JAX's names are not ours.
RENAMED = {
    "bessel_j0": "j0",
    "bessel_j1": "j1",
    "bessel_y0": "y0",
    "bessel_y1": "y1",
    "igamma": "gammainc",
    "igammac": "gammaincc",
    "lgamma": "gammaln",
    "modified_bessel_k0": "k0",
    "modified_bessel_k1": "k1",
    "mvlgamma": "multigammaln",
    "scaled_modified_bessel_k0": "k0e",
    "scaled_modified_bessel_k1": "k1e",
    "sigmoid": "expit",
}


def with_own_code(function: Any) -> Any:
    """torch.compile keeps its guards and cache entries on the code object."""
    function.__code__ = function.__code__.replace()
    return function


def find(case: Case, *modules: Any) -> Any:
    if case.form not in ("fresh", "alone") or case.spec.is_factory or case.dtype in NARROW:
        return None
    name = RENAMED.get(case.spec.operator, case.spec.operator)
    return next((getattr(module, name) for module in modules if hasattr(module, name)), None)


def inductor(case: Case, device: str) -> Timed:
    if case.form != "fresh" or case.dtype in NARROW:
        return None
    args, kwargs = case.spec.sample(case.size, case.dtype, device)
    builtin = case.spec.builtin
    return partial(
        torch.compile(with_own_code(lambda *a: builtin(*a, **kwargs)), dynamic=False), *args
    )


def scipy(case: Case, device: str) -> Timed:
    import numpy
    from scipy import special

    # NumPy's own versions of the elementary functions are the quicker.
    function = find(case, numpy, special) if case.spec.operator != "i0" else find(case, special)
    if function is None or device != "cpu":
        return None
    args, _ = case.spec.sample(case.size, case.dtype, device)
    args = args[:1] if case.spec.operator == "softplus" else args
    return partial(function, *(a.numpy() if isinstance(a, Tensor) else a for a in args))


def jax(case: Case, device: str) -> Timed:
    import jax

    jax.config.update("jax_enable_x64", True)
    function = find(case, jax.scipy.special, jax.nn, jax.numpy)
    if function is None or case.spec.variant:
        return None
    spec = case.spec
    arrays = [
        jax.numpy.from_dlpack(t, copy=t.is_cpu or None)
        for t in spec.tensors((case.size,), case.dtype, device)
    ]
    compiled = {
        "gelu": lambda x: function(x, approximate=False),
        "softplus": function,  # which has no beta or threshold
    }.get(spec.operator, partial(spec.call, function))
    jitted = jax.jit(compiled)
    if device == "cuda":  # the end of each turn waits for the whole device
        return partial(jitted, *arrays)
    return lambda: jitted(*arrays).block_until_ready()


def cupy(case: Case, device: str) -> Timed:
    import cupy
    from cupyx.scipy import special

    # CuPy's lambertw is complex, and these others take other arguments than ours.
    function = (
        find(case, special)
        if case.spec.operator not in ("lambertw", "polygamma", "softplus")
        else None
    )
    if function is None or case.spec.variant or device != "cuda":
        return None
    args, _ = case.spec.sample(case.size, case.dtype, device)
    return partial(function, *(cupy.asarray(a) if isinstance(a, Tensor) else a for a in args))


PEERS: dict[str, Callable[[Case, str], Timed]] = {
    peer.__name__: peer for peer in (inductor, scipy, jax, cupy)
}
