"""Without a command, print the build and a few operators' speed and error beside ATen's."""

import argparse
import sys

import torch_ext
from torch_ext._run import run


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m torch_ext", description=__doc__)
    command = parser.add_subparsers(dest="command").add_parser(
        "run",
        usage="%(prog)s [options] (script | -m module) [arguments]",
        help="run a program as python does, with PyTorch's operators rerouted to ours",
        allow_abbrev=False,
    )
    add = command.add_argument
    add("--operators", type=lambda text: text.split(","), help="only these, such as lgamma,digamma")
    add("--cuda", action="store_true", help="reroute CUDA tensors too")
    add("--report", action="store_true", help="list the rerouted calls at the end")
    return parser


def split(words: list[str]) -> tuple[list[str], list[str]]:
    """Our words, and those for Python. argparse would drop a `--` among the latter."""
    for i, word in enumerate(words[1:], start=1):
        is_option = word == "-h" or (word.startswith("--") and word != "--")
        if not is_option and words[i - 1] != "--operators":
            return words[:i], words[i:]
    return words, []


def main() -> None:
    parser = make_parser()
    ours, program = split(sys.argv[1:])
    options = parser.parse_args(ours)
    if options.command is None:
        from torch_ext._overview.report import print_overview

        return print_overview()
    if not program:
        parser.error("run needs a script, or -m and a module")
    if sys.flags.ignore_environment or sys.flags.no_site:
        parser.error("run cannot work under python -E, -I or -S: call torch_ext.enable() instead")
    try:
        torch_ext.enable(options.operators, cuda=options.cuda)
    except ValueError as error:
        parser.error(str(error))
    run(program, options.operators, options.cuda, options.report)


if __name__ == "__main__":
    main()
