"""Measure the pages of docs/measurements again: by default, all that time the CPU."""

import argparse
import subprocess
import sys
import time

from benchmarks.recording import ROOT

TIMINGS = {
    "speed-beside-aten": "benchmarks --preset in_cache --rounds 7 --intel-mkl",
    "speed-of-everyday-math": "benchmarks --preset everyday --rounds 9 --intel-mkl",
    "speed-beside-scipy": "benchmarks --preset beyond --rounds 5",
    "speed-of-gradients": "benchmarks.gradients --rounds 5",
    "speed-of-programs": "benchmarks.drop_in",
    "speed-of-higher-derivatives": "benchmarks.derivatives --orders 1 2 3 4 --rounds 3",
    "speed-of-small-calls": "benchmarks --preset small --dtypes float32 --forms python",
    "speed-of-large-outputs": "benchmarks --preset large --dtypes float32 --rounds 5",
    "speed-of-random-calls": "benchmarks.survey --cells 300 --worst 15",
}
# These need no quiet machine. The last takes over an hour.
ERRORS = {
    "errors-beside-aten": "tools.accuracy_report",
    "errors-beside-scipy": "tools.accuracy_report --beyond --count 200",
    "errors-of-every-float32": "tools.sweep",
}
COMMANDS = TIMINGS | ERRORS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.refresh", description=__doc__)
    parser.add_argument("--pages", nargs="+", choices=COMMANDS, default=TIMINGS)
    for page in parser.parse_args().pages:
        start = time.monotonic()
        # A process each, since the drop-in mode leaves a small cost on ATen's operators.
        arguments = [*COMMANDS[page].split(), "--record", f"docs/measurements/{page}.md"]
        subprocess.run(
            [sys.executable, "-m", *arguments], cwd=ROOT, check=True, stdout=subprocess.DEVNULL
        )
        print(f"{page}: {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
