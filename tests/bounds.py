"""The check of an operator's error bound.

A tolerance is the documented bound, or twice the measured error if that is less. The record holds
the worst error of `MEASURE=n pytest -n0 tests/test_accuracy.py`, which takes n times the usual
inputs, for n = 1 and 4. To measure a changed kernel again, delete its lines first.
"""

import math
import os
from pathlib import Path

from specs.accuracy import exact_errors
from specs.spec import NARROW, dtype_name

MEASURING = int(os.environ.get("MEASURE", "0"))
RECORD = Path(__file__).with_name("measured_errors.txt")
MEASURED = {k: float(ulp) for k, ulp in (s.rsplit(" ", 1) for s in RECORD.read_text().splitlines())}


def sample_size(usual):
    return usual * (MEASURING or 1)


def tolerance(key, error):
    if MEASURING:
        MEASURED[key] = max(MEASURED.get(key, 0), math.ceil(error * 100) / 100)
        RECORD.write_text("".join(f"{k} {ulp}\n" for k, ulp in sorted(MEASURED.items())))
    return 2 * MEASURED[key]


def assert_within_bound(spec, tensors, result, measured=None):
    """`measured` names the quantity in the record. The bounds in 16 bits are tight as they are."""
    errors = exact_errors(spec, tensors, result)
    worst = errors.argmax()
    bound = spec.bound(result.dtype)
    if measured and result.dtype not in NARROW:
        key = f"{spec.name} {measured} {dtype_name(result.dtype)}"
        bound = min(bound, tolerance(key, errors[worst].item()))
    inputs = [t[worst].item() for t in tensors]
    assert errors[worst] <= bound, f"{errors[worst]:.3f} ULP at {inputs}: {result[worst].item()}"
