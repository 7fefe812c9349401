"""Everything that touches Inductor's private interfaces.

Without them every operator stays an opaque call of our kernel, which is right but does not fuse.
"""

import contextlib
import hashlib
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import torch
from torch import Tensor

from torch_ext._integration import formulas
from torch_ext._integration.caches import salt
from torch_ext._integration.fake import length_is_left_open
from torch_ext._table import OVERLOADS, Form, Overload

BY_NAME = {str(overload.op): overload for overload in OVERLOADS}


def unpack_and_call(
    name: str, places: str, tensors: Any, floats: Any, numbers: Any, dtype: Any, device: Any
) -> Tensor:
    """`places` has a letter per argument, which tells the list that holds it."""
    sources = {"t": iter(tensors), "f": map(float, floats), "n": iter(numbers)}
    args = [next(sources[place]) if place in sources else None for place in places]
    overload = BY_NAME[name]
    return overload.op(*args, **({"dtype": dtype, "device": device} if overload.is_factory else {}))


# A float argument of an opaque call is compiled in, and each new value would compile again. This
# operator calls any other, with such floats passed as 0-d tensors.
with_floats = torch.library.custom_op(
    "ext_compiled::with_floats",
    unpack_and_call,
    mutates_args=(),
    schema="(str name, str places, Tensor[] tensors, Tensor[] floats, Scalar[] numbers, "
    "ScalarType dtype, Device? device) -> Tensor",
)


@with_floats.register_fake
def _(
    name: str, places: str, tensors: Any, floats: Any, numbers: Any, dtype: Any, device: Any
) -> Tensor:
    if BY_NAME[name].name == "arange":  # the one shape that depends on a float
        length = torch.library.get_ctx().new_dynamic_size()
        return torch.empty(length, dtype=dtype, device=device or "cpu")
    return unpack_and_call(name, places, tensors, [1.0] * len(floats), numbers, dtype, device)


def place_of(argument: Any) -> str:
    if isinstance(argument, Tensor):
        return "t"
    return "f" if isinstance(argument, torch.SymFloat) else "-" if argument is None else "n"


def decompose(overload: Overload, *given: Any, **options: Any) -> Any:
    args = overload.positional(given, options)
    dtype = overload.result_dtype(args, options.get("dtype"))
    if options.get("pin_memory"):
        return NotImplemented
    if overload.name in formulas.FORMULAS:
        where = {"device": options.get("device") or "cpu"} if overload.is_factory else {}
        result = formulas.FORMULAS[overload.name](dtype, *args, **where)
        if result is not NotImplemented:
            return result

    places = "".join(map(place_of, args))
    if "f" not in places or (overload.name == "arange" and not length_is_left_open()):
        return NotImplemented
    tensors, floats, numbers = ([a for a in args if place_of(a) == place] for place in "tfn")
    floats = list(map(formulas.as_double, floats))
    return with_floats(
        str(overload.op), places, tensors, floats, numbers, dtype, options.get("device")
    )


def install(lowering: ModuleType) -> None:
    with contextlib.suppress(AttributeError, ImportError, TypeError):
        from torch._inductor.decomposition import decompositions, fast_random_decomps

        sources = b"".join(Path(file).read_bytes() for file in (__file__, formulas.__file__))
        salt(lowering.config, "formulas", hashlib.sha256(sources).hexdigest())

        for overload in OVERLOADS:
            if overload.form == Form.Functional:
                lowering.make_fallback(overload.op, warn=False)  # for when `decompose` declines
                decompositions[overload.op] = partial(decompose, overload)
        fast_random_decomps.cache_clear()  # holds a copy of the table
