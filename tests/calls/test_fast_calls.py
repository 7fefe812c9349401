"""Quick overload resolution must be invisible."""

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from specs.spec import exact_overload
from tests.support import ext

x = torch.tensor([0.0, 2.0])
one = torch.tensor(1.0)


class Recorder(TorchDispatchMode):
    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        self.call = (function, args, kwargs)
        return function(*args, **kwargs)


@pytest.mark.parametrize(
    ("name", "args", "kwargs"),
    [
        ("clamp", (x, 1), {}),
        ("clamp", (x, None, one), {}),
        ("clamp", (x,), {"max": 1.5, "out": x.clone()}),
        ("clamp", (), {"min": one, "self": x}),
        ("clamp", (x, True, np.float64(3)), {}),
        ("clamp", (x, 2**63), {}),
        ("clamp", (x,), {"".join(["m", "in"]): 1}),
        ("arange", (1, 5), {"dtype": torch.int8, "device": torch.device("cpu")}),
        ("arange", (1, 5), {"step": 2, "layout": torch.strided, "device": "cpu"}),
        ("arange", (1, 5), {"out": x.new_empty(0)}),
        ("linspace", (one, 2, 3), {"pin_memory": False}),
        ("linspace", (0, 1j, 3), {}),
    ],
)
def test_the_same_call_reaches_the_dispatcher(name, args, kwargs):
    packet = getattr(ext, name)
    overload = exact_overload(packet, args, kwargs)
    with Recorder() as fast:
        packet(*args, **kwargs)
    with Recorder() as slow:
        overload(*args, **kwargs)
    assert repr(fast.call) == repr(slow.call)


@pytest.mark.parametrize(
    ("args", "kwargs"),
    [
        ((), {}),
        ((x, x), {}),
        ((x,), {"self": x}),
        ((x,), {"other": 1}),
        ((None,), {}),
        ((1.0,), {}),
    ],
)
def test_a_call_that_fits_no_schema(args, kwargs):
    with pytest.raises(RuntimeError, match="ext::i0"):
        ext.i0(*args, **kwargs)


def test_a_torch_function_mode_sees_the_call():
    class Name(TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            return function

    with Name():
        seen = ext.i0(x), ext.arange(3)
    assert seen == (ext.i0, ext.arange)


@pytest.mark.filterwarnings("ignore:`torch.jit")
@pytest.mark.skipif(not hasattr(torch.jit, "script"), reason="this torch has no TorchScript")
def test_torchscript():
    @torch.jit.script
    def scripted(x: torch.Tensor) -> torch.Tensor:
        return torch.ops.ext.clamp(x, 1)

    assert scripted(x).tolist() == [1, 2]
