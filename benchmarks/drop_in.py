"""Time whole programs with the drop-in mode on against off, in float32."""

import argparse
from fnmatch import fnmatch

import torch
from tabulate import tabulate

import torch_ext
from benchmarks.workloads import TARGETS
from torch_ext._overview.timing import race


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drop_in", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="*", help="of the workloads' names")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=41)
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(options.threads)

    rows = []
    for workload, target in TARGETS.items():
        if fnmatch(workload.__name__, options.pattern):
            step = workload()
            switches = {"on": torch_ext.enable, "off": torch_ext.disable}
            times = race(dict.fromkeys(switches, step), options.rounds, prepare=switches)
            speedup = times.speedup("on", over="off")
            verdict = f"{target:g}x {'met' if speedup >= target else 'MISSED'}"
            milliseconds = (times.seconds(name) * 1e3 for name in switches)
            rows.append((workload.__name__, *milliseconds, speedup, verdict))
    headers = ("workload", "on ms", "off ms", "speedup", "target")
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".3g"))


if __name__ == "__main__":
    main()
