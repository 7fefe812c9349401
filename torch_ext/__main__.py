"""Without a command, print the build and a few operators' speed and error beside ATen's."""

import argparse
import runpy
import sys
from pathlib import Path

import torch_ext


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m torch_ext", description=__doc__)
    run = parser.add_subparsers(dest="command").add_parser(
        "run", help="run a script with PyTorch's operators rerouted to ours"
    )
    run.add_argument(
        "--operators", type=lambda text: text.split(","), help="only these, such as lgamma,digamma"
    )
    run.add_argument("--cuda", action="store_true", help="reroute CUDA tensors too")
    run.add_argument("--report", action="store_true", help="list the rerouted calls at the end")
    run.add_argument("script", type=Path)
    run.add_argument("arguments", nargs=argparse.REMAINDER)
    return parser


def run_script(script: Path, arguments: list[str], report: bool) -> None:
    sys.argv = [str(script), *arguments]
    sys.path[0] = str(script.resolve().parent)
    try:
        runpy.run_path(str(script), run_name="__main__")
    finally:
        if report:
            rows = (f"{count:>12,}  {name}" for name, count in torch_ext.rerouted().items())
            print("calls rerouted by torch_ext:", *rows, sep="\n", file=sys.stderr)


def main() -> None:
    parser = make_parser()
    options = parser.parse_args()
    if options.command is None:
        from torch_ext._testing.overview import print_overview

        return print_overview()
    if not options.script.exists():
        parser.error(f"script: there is no {options.script}")
    try:
        torch_ext.enable(options.operators, cuda=options.cuda)
    except ValueError as error:
        parser.error(str(error))
    run_script(options.script, options.arguments, options.report)


if __name__ == "__main__":
    main()
