"""Writes a measurement as a page of the manual, with its command, machine and commit."""

import argparse
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import torch
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from torch_ext._library import _C
from torch_ext._overview.machine import describe

ROOT = Path(__file__).parents[1]
MARKERS = "osv^D<>"


def add_record_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record", type=Path, metavar="PAGE.md", help="also write a page")


def commit() -> str:
    """That of the code. Changes to the manual, such as another measurement, do not count."""

    def git(*args: str) -> str:
        return subprocess.check_output(["git", *args], cwd=ROOT, text=True).strip()

    changed = git("status", "--porcelain", "--untracked-files=no", "--", ":!docs", ":!*.md")
    return f"`{git('rev-parse', '--short', 'HEAD')}`" + ", with changes" * bool(changed)


def record(
    path: Path, title: str, *blocks: str, chart: Figure | None = None, device: str = "cpu"
) -> None:
    """`blocks` are paragraphs and tables in Markdown. The chart goes beside the page, as a PNG."""
    machine = describe()
    processor = (
        machine["GPU"] if device == "cuda" else "{CPU}; kernels: {kernels}".format(**machine)
    )
    header = f"""\
# {title}

- Written by `{shlex.join(["python", *sys.orig_argv[1:]])}`
- Machine: {processor}
- torch {torch.__version__}; torch_ext at commit {commit()}; {_C.compiler}"""
    if chart:
        chart.savefig(path.with_suffix(".png"))
        blocks += (f"![{title}]({path.with_suffix('.png').name})",)
    path.write_text("\n\n".join([header, *blocks]) + "\n")


def ratio_chart(rows: Mapping[str, Mapping[str, float]], axis: str) -> Figure:
    """A line for each row, with a dot for each ratio. The rows are sorted by their first."""
    rows = dict(sorted(rows.items(), key=lambda row: -next(iter(row[1].values()))))
    figure = Figure(figsize=(8, 1.2 + 0.17 * len(rows)), dpi=100, layout="constrained")
    axes = figure.subplots()
    series = list(dict.fromkeys(name for ratios in rows.values() for name in ratios))
    for i, name in enumerate(series):
        ratios = [ratios.get(name, torch.nan) for ratios in rows.values()]
        marker = MARKERS[i % len(MARKERS)]
        axes.plot(ratios, list(rows), marker, markersize=4, alpha=0.8, label=name)
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xscale="log", xlabel=axis, ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.xaxis.set_minor_formatter("")
    axes.tick_params(labelsize="small")
    axes.grid(alpha=0.3)
    if len(series) > 1:
        figure.legend(loc="outside upper center", ncols=len(series), frameon=False)
    return figure
