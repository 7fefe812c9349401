"""The window functions."""

from specs.spec import FLOATING, Length, Spec

SPECS = [
    Spec("kaiser_window", (Length,)),
    Spec("kaiser_window", (Length, False), dtypes=FLOATING[:2], variant="periodic"),
    Spec("kaiser_window", (Length, False, 60.0), dtypes=FLOATING[:2], variant="beta"),
]
