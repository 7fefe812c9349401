"""The switch of the drop-in mode, in which ATen's operators run our kernels."""

import os
import sys
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import NamedTuple

from wrapt import register_post_import_hook

from torch_ext._library import _C, CUDA, WHY_NO_CUDA

__all__ = ["disable", "enable", "enabled", "is_enabled", "rerouted"]


class Mode(NamedTuple):
    operators: frozenset[str]
    cuda: bool


OFF = Mode(frozenset(), False)

# The mode outside any block, under None, and one for each open block. The last is in force.
_modes: dict[object, Mode] = {None: OFF}
_in_force = OFF
# The blocks that this thread or task has entered.
_own_blocks: ContextVar[tuple[object, ...]] = ContextVar("own_blocks", default=())
_lock = threading.RLock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


class _ThisThread(threading.local):
    replayed: Mode | None = None
    """The mode of this thread alone, while it recomputes a checkpoint."""

    @property
    def key(self) -> str:
        """What compiled code is guarded on."""
        return _key_of(current())


this_thread = _ThisThread()


def current() -> Mode:
    return this_thread.replayed or _in_force


@cache
def _key_of(mode: Mode) -> str:
    return " ".join(sorted(mode.operators) + ["cuda"] * mode.cuda)


@cache
def _selection_of(mode: Mode) -> _C.Selection:
    return _C.Selection([name in mode.operators for name in _C.reroutable_operators()], mode.cuda)


@cache
def _mode_of(names: frozenset[str] | None, cuda: bool) -> Mode:
    known = frozenset(_C.reroutable_operators())
    # A function of the package knows the operator that it is another name for.
    functions = vars(sys.modules["torch_ext"])
    operators = {getattr(functions.get(name), "__name__", name) for name in names or ()}
    if unknown := sorted(operators - known):
        raise ValueError(f"operators: {unknown} cannot be rerouted; choose from {sorted(known)}")
    if cuda and CUDA is None:
        raise ValueError(f"cuda=True, but torch_ext was built without CUDA, since {WHY_NO_CUDA}")
    return Mode(known if names is None else frozenset(operators), cuda)


def _parse(operators: str | Iterable[str] | None, cuda: bool) -> Mode:
    names = [operators] if isinstance(operators, str) else operators
    return _mode_of(None if names is None else frozenset(names), cuda)


@cache
def _prepare_pytorch() -> None:
    hooks = "torch_ext._integration"
    register_post_import_hook(f"{hooks}.checkpoints:install", "torch.utils.checkpoint")
    register_post_import_hook(f"{hooks}.rerouting:install", "torch._dynamo")


def _apply() -> None:
    global _in_force
    mode = next(reversed(_modes.values()))
    if mode.operators:
        _prepare_pytorch()
    _C.select(_selection_of(mode))
    _in_force = mode


def _replay(mode: Mode | None) -> None:
    this_thread.replayed = mode
    _C.select_for_thread(mode and _selection_of(mode))


@contextmanager
def replaying(mode: Mode) -> Iterator[None]:
    """Put this thread in a mode that was in force before. Switches meanwhile touch it alone."""
    before = this_thread.replayed
    try:
        _replay(mode)
        yield
    finally:
        _replay(before)


@contextmanager
def _block(mode: Mode) -> Iterator[None]:
    token = object()
    try:
        with _lock:
            _own_blocks.set((*filter(_modes.__contains__, _own_blocks.get()), token))
            _modes[token] = mode
            _apply()
        yield
    finally:
        with _lock:
            _modes.pop(token, None)
            _apply()


def _replace(mode: Mode) -> None:
    """For the caller's innermost block, or else for good, whatever blocks others have open."""
    if this_thread.replayed:
        return _replay(mode)
    with _lock:
        token = next(filter(_modes.__contains__, reversed(_own_blocks.get())), None)
        del _modes[token]
        _modes[token] = mode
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
    with (replaying if this_thread.replayed else _block)(_parse(operators, cuda)):
        yield


def rerouted(*, reset: bool = False) -> dict[str, int]:
    """How many calls each operator has had rerouted, the most frequent first."""
    counts = zip(_C.reroutable_operators(), _C.rerouted_counts(reset), strict=True)
    return dict((+Counter(dict(counts))).most_common())
