"""The check of an operator's error bound.

A tolerance is the spec's bound, or twice the measured error if that is less. The record holds the
worst errors of `MEASURE=n pytest -n0`, which takes n times the usual inputs, for n = 1 and 4. To
measure a changed kernel again, delete its lines first.
"""

import math
import os
from pathlib import Path

from specs.accuracy import exact_errors
from specs.bounds import SEVERAL_ARGUMENTS
from specs.spec import NARROW, dtype_name

MEASURING = int(os.environ.get("MEASURE", "0"))
RECORD = Path(__file__).with_name("measured_errors.txt")
MEASURED = {k: float(ulp) for k, ulp in (s.rsplit(" ", 1) for s in RECORD.read_text().splitlines())}


def sample_size(usual):
    return usual * (MEASURING or 1)


def twice_measured(spec, quantity, dtype, error, required=True):
    key = f"{spec.name} {quantity} {dtype_name(dtype)}"
    if MEASURING:
        MEASURED[key] = max(MEASURED.get(key, 0), math.ceil(error * 100) / 100)
        RECORD.write_text("".join(f"{k} {ulp}\n" for k, ulp in sorted(MEASURED.items())))
    assert key in MEASURED or not required, f"no error is recorded for {key}: run with MEASURE=1"
    return 2 * MEASURED.get(key, math.inf)


def tolerance(spec, dtype, error, measured):
    limits = [spec.bound.in_ulp(dtype)]
    if dtype not in NARROW:  # the bounds in 16 bits are tight as they are
        if measured:
            limits.append(twice_measured(spec, measured, dtype, error))
        if spec.bound == SEVERAL_ARGUMENTS:  # loose for most, so tightened in every test
            limits.append(twice_measured(spec, "value_anywhere", dtype, error, required=False))
    return min(limits)


def assert_within_bound(spec, tensors, result, measured=None):
    """`measured` names the quantity in the record."""
    errors = exact_errors(spec, tensors, result)
    worst = errors.argmax()
    error = errors[worst].item()
    inputs = [t[worst].item() for t in tensors]
    assert error <= tolerance(spec, result.dtype, error, measured), (
        f"{spec.name}: {error:.3f} ULP at {inputs}: {result[worst].item()}"
    )
