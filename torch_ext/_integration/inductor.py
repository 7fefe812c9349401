"""Everything that touches Inductor's private interfaces.

Without them every operator stays an opaque call of our kernel, which is right but does not fuse.
"""

import hashlib
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import torch
from torch._inductor.virtualized import V

from torch_ext._integration import formulas
from torch_ext._integration.caches import salt
from torch_ext._integration.changing_numbers import call_with_numbers
from torch_ext._integration.private import or_else
from torch_ext._table import PRIMITIVES, Form, Kind, Overload


def decompose(overload: Overload, *given: Any, **options: Any) -> Any:
    args = overload.positional(given, options)
    dtype = overload.result_dtype(args, options.get("dtype"))
    if options.get("pin_memory"):
        return NotImplemented
    formula = formulas.registered.get(overload.op.overloadpacket)
    if formula and not overload.promoted_dtype(args, options.get("dtype")).is_complex:
        where = {"device": options.get("device") or "cpu"} if overload.kind == Kind.Factory else {}
        result = formula(dtype, *args, **where)
        if result is not NotImplemented:
            return result

    # AOTInductor's calls take no size for a Scalar.
    changing = (torch.SymFloat, torch.SymInt) if V.aot_compilation is True else torch.SymFloat
    if not any(isinstance(a, changing) for a in args):
        return NotImplemented
    return call_with_numbers(overload, args, dtype, options.get("device"))


def install(lowering: ModuleType) -> None:
    with or_else("its operators do not fuse under torch.compile"):
        from torch._inductor.decomposition import decompositions, fast_random_decomps

        sources = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
        salt(lowering.config, "formulas", hashlib.sha256(sources).hexdigest())

        for overload in PRIMITIVES:
            if overload.form == Form.Functional:
                lowering.make_fallback(overload.op, warn=False)  # for when `decompose` declines
                decompositions[overload.op] = partial(decompose, overload)
        fast_random_decomps.cache_clear()  # holds a copy of the table
