"""The check of an operator's error bound."""

from torch_ext._testing.accuracy import exact_errors


def assert_within_bound(spec, tensors, result):
    errors = exact_errors(spec, tensors, result)
    worst = errors.argmax()
    bound = spec.bound(result.dtype)
    inputs = [t[worst].item() for t in tensors]
    assert errors[worst] <= bound, f"{errors[worst]:.3f} ULP at {inputs}: {result[worst].item()}"
