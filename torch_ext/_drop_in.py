"""The drop-in mode, in which ATen's operators run our kernels."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from wrapt import register_post_import_hook

from torch_ext._library import _C, CUDA

__all__ = ["disable", "enable", "enabled", "is_enabled", "rerouted"]


class Route(NamedTuple):
    name: str
    aten: tuple[str, str]
    ours: tuple[str, str]
    """Each is an operator's name and an overload's."""


class Mode(NamedTuple):
    operators: frozenset[str]
    cuda: bool


OFF = Mode(frozenset(), False)

# The mode outside any `with`, then one for each that is open. The last is in force.
_modes: dict[object, Mode] = {None: OFF}
_lock = threading.RLock()
# What compiled code is guarded on.
key = ""


@cache
def routes() -> list[Route]:
    return [Route(*route) for route in _C.routes()]


@cache
def _mode_of(operators: frozenset[str] | None, cuda: bool) -> Mode:
    known = frozenset(route.name for route in routes())
    if unknown := sorted((operators or known) - known):
        raise ValueError(f"operators: {unknown} cannot be rerouted; choose from {sorted(known)}")
    if cuda and CUDA is None:
        raise ValueError("cuda=True needs torch_ext built with CUDA: `FORCE_CUDA=1 pip install .`")
    return Mode(known if operators is None else operators, cuda)


def _parse(operators: str | Iterable[str] | None, cuda: bool) -> Mode:
    names = [operators] if isinstance(operators, str) else operators
    return _mode_of(None if names is None else frozenset(names), cuda)


@cache
def _switches(mode: Mode) -> tuple[bytes, str]:
    """A byte for each route, and the mode's key."""
    chosen = bytes(route.name in mode.operators for route in routes())
    return chosen, " ".join(sorted(mode.operators) + ["cuda"] * mode.cuda)


@cache
def _prepare_compiler() -> None:
    register_post_import_hook("torch_ext._integration.rerouting:install", "torch._dynamo")


def current() -> Mode:
    with _lock:
        return next(reversed(_modes.values()))


def _apply() -> None:
    global key
    mode = current()
    if mode.operators:
        _prepare_compiler()
    chosen, key = _switches(mode)
    _C.choose_routes(chosen, mode.cuda)


def _replace(mode: Mode) -> None:
    with _lock:
        _modes[next(reversed(_modes))] = mode
        _apply()


def enable(operators: str | Iterable[str] | None = None, *, cuda: bool = False) -> None:
    """Make PyTorch's own operators run our kernels, in the whole process.

    `operators` limits that to some, such as `["lgamma", "digamma"]`. CUDA tensors are rerouted only
    with `cuda=True`.
    """
    _replace(_parse(operators, cuda))


def disable() -> None:
    """Give every operator back to ATen."""
    _replace(OFF)


def is_enabled(operator: str | None = None) -> bool:
    """Whether this operator, or by default any, is rerouted now."""
    operators = current().operators
    return bool(operators if operator is None else operators & _parse(operator, False).operators)


@contextmanager
def enabled(operators: str | Iterable[str] | None = None, *, cuda: bool = False) -> Iterator[None]:
    """`enable`, for the length of a `with` block or a decorated call. Blocks may nest."""
    token = object()
    try:
        with _lock:
            _modes[token] = _parse(operators, cuda)
            _apply()
        yield
    finally:
        with _lock:
            _modes.pop(token, None)
            _apply()


def rerouted(*, reset: bool = False) -> dict[str, int]:
    """How many calls each operator has had rerouted, the most frequent first."""
    totals: Counter[str] = Counter()
    for route, count in zip(routes(), _C.route_counts(reset), strict=True):
        totals[route.name] += count
    return dict((+totals).most_common())
