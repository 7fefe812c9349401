"""The check of an operator's error bound.

A tolerance is the spec's bound, or twice the measured error if that is less. A family's record
holds the worst errors of `MEASURE=n pytest -n0`, which takes n times the usual inputs, for n = 1
and 4. To measure a changed kernel again, delete its lines first.
"""

import math
import os
from functools import cache
from pathlib import Path

from specs.accuracy import exact_errors
from specs.bounds import SEVERAL_ARGUMENTS
from specs.families import FAMILY_OF
from specs.spec import NARROW, dtype_name

MEASURING = int(os.environ.get("MEASURE", "0"))
RECORDS = Path(__file__).with_name("measured_errors")


@cache
def read_record(path):
    lines = path.read_text().splitlines() if path.exists() else []
    return {key: float(ulp) for key, ulp in (line.rsplit(" ", 1) for line in lines)}


def sample_size(usual):
    return usual * (MEASURING or 1)


def twice_measured(spec, quantity, dtype, error, required=True):
    key = f"{spec.name} {quantity} {dtype_name(dtype)}"
    path = RECORDS / f"{FAMILY_OF[spec.operator]}.txt"
    record = read_record(path)
    if MEASURING:
        record[key] = max(record.get(key, 0), math.ceil(error * 100) / 100)
        path.write_text("".join(f"{k} {ulp}\n" for k, ulp in sorted(record.items())))
    assert key in record or not required, f"no error is recorded for {key}: run with MEASURE=1"
    return 2 * record.get(key, math.inf)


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
