"""Results as a table, JSON, a chart and a page of the manual."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure
from tabulate import tabulate

from benchmarks.cases import FORMS
from benchmarks.measure import Result
from benchmarks.recording import ratio_chart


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


def by_operator(results: Sequence[Result]) -> dict[str, dict[str, Result]]:
    """Each operator's results, by dtype. Its label tells the form and size where those vary."""
    several_forms = len({r.form for r in results}) > 1
    several_sizes = len({(r.operator, r.form, r.dtype) for r in results}) < len(results)
    rows: dict[str, dict[str, Result]] = {}
    for r in results:
        label = r.operator + f", {r.form}" * several_forms + f", {r.size:,}" * several_sizes
        rows.setdefault(label, {})[r.dtype] = r
    return rows


def chart(results: Sequence[Result]) -> Figure:
    rows = by_operator(results)
    speedups = {label: {d: r.speedup for d, r in row.items()} for label, row in rows.items()}
    return ratio_chart(speedups, "speedup")


def page(results: Sequence[Result], threads: int) -> Iterator[str]:
    """Paragraphs and tables for the manual: a table for each form, and a row for each operator."""
    sizes = " or ".join(f"{size:,}" for size in sorted({r.size for r in results}))
    yield (
        f"Times are for one call on {sizes} elements, with {threads} thread{'s' * (threads > 1)}."
        " A speedup is the other side's time over ours."
    )
    for form in dict.fromkeys(r.form for r in results):
        chosen = [r for r in results if r.form == form]
        dtypes = list(dict.fromkeys(r.dtype for r in chosen))
        means = {d: geometric_mean(r.speedup for r in chosen if r.dtype == d) for d in dtypes}
        yield (
            f"**{form}**: {FORMS[form]}. The geometric mean of the speedups is "
            + ", ".join(f"{mean:.1f}x in {dtype}" for dtype, mean in means.items())
            + "."
        )
        for peer in sorted({name for r in chosen for name in r.peer_speedups}):
            timed = [r for r in chosen if peer in r.peer_speedups]
            over = {
                dtype: geometric_mean(r.peer_speedups[peer] for r in timed if r.dtype == dtype)
                for dtype in dict.fromkeys(r.dtype for r in timed)
            }
            yield (
                f"Over {peer}, it is "
                + ", ".join(f"{m:.1f}x in {d}" for d, m in over.items())
                + "."
            )
        peers = sorted({name for r in chosen for name in r.peer_speedups})
        rows = [
            [f"`{label}`", *(cell for dtype in dtypes for cell in cells(row.get(dtype), peers))]
            for label, row in by_operator(chosen).items()
        ]
        ratios = ["speedup", *(f"over {peer}" for peer in peers)]
        headers = ["operator", *(name for dtype in dtypes for name in (f"{dtype}, µs", *ratios))]
        yield tabulate(rows, headers, tablefmt="github", disable_numparse=True)


def cells(result: Result | None, peers: Sequence[str]) -> list[str]:
    if result is None:
        return [""] * (2 + len(peers))
    ratios = (result.speedup, *map(result.peer_speedups.get, peers))
    return [f"{result.ours_us:,.1f}", *(f"{ratio:.2f}x" if ratio else "" for ratio in ratios)]
