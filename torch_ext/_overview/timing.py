"""Timing that survives a noisy machine: contenders take turns, and are compared round by round."""

import statistics
import timeit
from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Race:
    rounds: Mapping[str, list[float]]
    """Each contender's seconds per call, in each round."""

    def seconds(self, name: str) -> float:
        return statistics.median(self.rounds[name])

    def speedup(self, name: str, over: str) -> float:
        pairs = zip(self.rounds[name], self.rounds[over], strict=True)
        return statistics.median(theirs / ours for ours, theirs in pairs)

    def fastest(self, name: str) -> float:
        """Other programs only add time, so the best of many short turns is the undisturbed one."""
        return min(self.rounds[name])

    def is_steady(self, name: str) -> bool:
        """Whether a tenth of the turns came within 10% of the fastest."""
        times = sorted(self.rounds[name])
        return times[len(times) // 10] <= 1.1 * times[0]


def race(
    contenders: Mapping[str, Callable[[], object]],
    rounds: int = 15,
    finish: Callable[[], object] = lambda: None,
    prepare: Mapping[str, Callable[[], object]] | None = None,
    turn_seconds: float = 0.004,
) -> Race:
    """`finish` ends each turn, on the clock: a device's queued work belongs to that turn.

    `prepare` starts each contender's turn, off the clock.
    """

    def turn(name: str, repeats: int) -> float:
        if prepare:
            prepare[name]()
        call = contenders[name]
        call()  # may compile, and brings its data back into the cache
        finish()
        return (timeit.timeit(call, number=repeats) + timeit.timeit(finish, number=1)) / repeats

    # One interrupted trial would leave a contender with a single call per turn, to which each later
    # interruption is then charged whole.
    trials = {name: min(turn(name, 2) for _ in range(3)) for name in contenders}
    repeats = {name: max(1, int(turn_seconds / seconds)) for name, seconds in trials.items()}
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name in contenders:
            times[name].append(turn(name, repeats[name]))
    return Race(times)
