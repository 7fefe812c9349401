"""What happens when a new torch has moved a private interface."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def or_else(consequence: str) -> Iterator[None]:
    """Around the installation of a hook, which runs once."""
    try:
        yield
    except (AttributeError, ImportError, TypeError) as error:
        message = (
            f"torch_ext cannot hook into torch {torch.__version__} ({error}), so {consequence}"
        )
        warnings.warn(message, stacklevel=3)
