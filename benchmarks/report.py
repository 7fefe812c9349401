"""Results as a table, JSON and a plot."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure
from tabulate import tabulate

from benchmarks.measure import Result


def table(results: Sequence[Result]) -> str:
    def verdict(result: Result) -> str:
        if result.target is None:
            return ""
        return f"{result.target:.3g}x {'met' if result.speedup >= result.target else 'MISSED'}"

    peers = sorted({name for result in results for name in result.peer_speedups})
    rows = [
        (
            r.case,
            r.ours_us,
            r.base_us,
            r.copy_us,
            r.speedup,
            verdict(r),
            *map(r.peer_speedups.get, peers),
        )
        for r in results
    ]
    headers = (
        "case",
        "ours us",
        "base us",
        "copy us",
        "speedup",
        "target",
        *(f"over {p}" for p in peers),
    )
    return str(tabulate(rows, headers, tablefmt="github", floatfmt=".2f"))


def summary(results: Sequence[Result]) -> str:
    """A line for each form, since their bases differ."""

    def line(form: str) -> str:
        chosen = [r for r in results if r.form == form]
        over_base = geometric_mean(r.speedup for r in chosen)
        over_best = geometric_mean(min([r.speedup, *r.peer_speedups.values()]) for r in chosen)
        with_peers = any(r.peer_speedups for r in chosen)
        return (
            f"geometric mean, {form}: {over_base:.2f}x the base"
            + f", {over_best:.2f}x the best peer" * with_peers
        )

    return "\n".join(map(line, dict.fromkeys(r.form for r in results)))


def write_json(path: Path, machine: Mapping[str, str], results: Sequence[Result]) -> None:
    report = {"machine": machine, "results": [asdict(result) for result in results]}
    path.write_text(json.dumps(report, indent=2) + "\n")


def write_plot(path: Path, machine: Mapping[str, str], results: Sequence[Result]) -> None:
    figure = Figure(figsize=(9, 1.5 + 0.25 * len(results)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh([r.case for r in results], [r.speedup - 1 for r in results], left=1)
    axes.bar_label(bars, [f"{r.speedup:.2f}x" for r in results], padding=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xscale="log", xlabel="speedup over ATen")
    axes.margins(x=0.12, y=0.01)
    axes.invert_yaxis()
    figure.suptitle("{device}, torch {torch}, threads: {threads}".format(**machine))
    figure.savefig(path)
