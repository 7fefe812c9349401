"""mpmath functions that take every float, where mpmath's own fail on huge or infinite ones."""

import mpmath as mp
from mpmath import mpf

# Past this, e^x overflows and e^-x underflows with any factor that a float can hold.
CLIP = mpf(10_000)


def clipped(x: mpf) -> mpf:
    """x, or if it is huge a stand-in that gives the same result once rounded."""
    return max(-CLIP, min(x, CLIP))


def exp(x: mpf) -> mpf:
    return mp.exp(clipped(x))


def log(x: mpf) -> mpf:
    return mp.nan if x < 0 else mp.log(x)


def log1p(x: mpf) -> mpf:
    return log(1 + x) if abs(x) > 0.5 else mp.log1p(x)


def log_slope(x: mpf) -> mpf:
    return mp.nan if x < 0 else 1 / x if x else mp.inf


def sigmoid(x: mpf) -> mpf:
    return 1 / (1 + exp(-x))


def softplus(x: mpf) -> mpf:
    return max(x, 0) + mp.log1p(exp(-abs(x)))


def ndtr(x: mpf) -> mpf:
    return mp.ncdf(clipped(x))


def normal_density(x: mpf) -> mpf:
    return mp.npdf(clipped(x))
