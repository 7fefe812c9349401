"""A checkpoint is recomputed in the drop-in mode that its forward pass had, as with autocast.

The graphs of the two modes differ where ATen has no derivative, and their digits everywhere.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from torch_ext import _drop_in
from torch_ext._integration.private import or_else


class Recomputation:
    """The attribute in which a checkpoint keeps the function that it will run again."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __set__(self, checkpoint: object, function: Callable[..., Any]) -> None:
        vars(checkpoint).update({self.name: function, "_torch_ext_mode": _drop_in.current()})

    def __get__(self, checkpoint: object, _: type) -> Any:
        if checkpoint is None:
            return self
        # One without a mode is from before the first `enable`.
        mode = vars(checkpoint).get("_torch_ext_mode", _drop_in.OFF)
        return _drop_in.replaying(mode)(vars(checkpoint)[self.name])


@or_else("the drop-in mode must not be switched between a checkpoint and its backward pass")
def install(checkpoint: ModuleType) -> None:
    checkpoint._CheckpointFrame.recompute_fn = Recomputation("recompute_fn")
    checkpoint.CheckpointFunction._backward_cls.run_function = Recomputation("run_function")
