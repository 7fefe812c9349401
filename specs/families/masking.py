"""Choosing by a mask."""

import torch

from specs.bounds import EXACT
from specs.spec import AROUND_ZERO, COMPLEX, FLOATING, INTEGER, MASK, Ends, Spec

EVERY_DTYPE = (*FLOATING, *INTEGER, *COMPLEX, torch.bool)


def choice(name: str, variant: str, *arguments: object) -> Spec:
    dtypes = FLOATING[:1] if variant else EVERY_DTYPE
    return Spec(name, arguments, bound=EXACT, dtypes=dtypes, variant=variant, is_regular=False)


SPECS = [
    choice("where", "", MASK, AROUND_ZERO, AROUND_ZERO),
    choice("where", "number_first", MASK, 1.5, AROUND_ZERO),
    choice("where", "number_second", MASK, AROUND_ZERO, 1.5),
    choice("where", "numbers", MASK, 1.5, 2.5),
    choice("masked_fill", "", AROUND_ZERO, MASK, 1),
    choice("masked_fill", "Tensor", AROUND_ZERO, MASK, Ends(1.5)),
]
