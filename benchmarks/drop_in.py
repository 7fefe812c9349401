"""Time whole programs with the drop-in mode on against off, in float32."""

import argparse
from fnmatch import fnmatch

import torch
from tabulate import tabulate

import torch_ext
from benchmarks.recording import add_record_option, ratio_chart, record
from benchmarks.workloads import TARGETS
from torch_ext._overview.timing import race

DESCRIPTION = """\
One step of each program in `benchmarks/workloads.py`, in float32, with the drop-in mode on and off.
They are written in plain torch, and most were chosen because they lean on these functions."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drop_in", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="*", help="of the workloads' names")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=41)
    add_record_option(parser)
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(options.threads)

    rows, speedups = [], {}
    for workload, target in TARGETS.items():
        if fnmatch(workload.__name__, options.pattern):
            step = workload()
            switches = {"on": torch_ext.enable, "off": torch_ext.disable}
            times = race(dict.fromkeys(switches, step), options.rounds, prepare=switches)
            speedup = times.speedup("on", over="off")
            verdict = f"{target:g}x {'met' if speedup >= target else 'MISSED'}"
            milliseconds = (times.seconds(name) * 1e3 for name in switches)
            label = str(workload.__doc__).rstrip(".")
            rows.append((label, f"`{workload.__name__}`", *milliseconds, speedup, verdict))
            speedups[label] = {"speedup": speedup}
    headers = ("program", "name", "on, ms", "off, ms", "speedup", "target")
    table = tabulate(rows, headers, tablefmt="github", floatfmt=".3g")
    print(table)
    if options.record:
        chart = ratio_chart(speedups, "speedup with the drop-in mode")
        record(options.record, "Speed of programs", DESCRIPTION, table, chart=chart)


if __name__ == "__main__":
    main()
