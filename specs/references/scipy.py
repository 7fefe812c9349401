"""SciPy's functions on tensors: what users call where ATen has no operator."""

import importlib
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


def from_scipy(function: str | Callable[..., Any]) -> Callable[..., Tensor]:
    """`function` is a name in `scipy.special`, or takes that module and then the arguments."""

    def call(*args: Any) -> Tensor:
        import numpy

        special = importlib.import_module("scipy.special")
        like = next(a for a in args if isinstance(a, Tensor))
        wide = torch.promote_types(like.dtype, torch.float32)
        arrays = [a.to("cpu", wide).numpy() if isinstance(a, Tensor) else a for a in args]
        with numpy.errstate(all="ignore"):
            if isinstance(function, str):
                result = getattr(special, function)(*arrays)
            else:
                result = function(special, *arrays)
        return torch.as_tensor(result).to(like)

    return call
