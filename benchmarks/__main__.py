"""Time operators beside ATen and a plain copy: all of them, or a preset."""

import argparse
from fnmatch import fnmatch
from pathlib import Path

import torch
from tqdm import tqdm

import torch_ext
from benchmarks import intel_mkl, report
from benchmarks.cases import FORMS, IN_CACHE, PLAIN_FORMS, PRESETS, Case, grid
from benchmarks.measure import measure
from benchmarks.peers import PEERS
from benchmarks.recording import add_record_option, record
from specs.spec import dtype_name
from torch_ext._overview.machine import describe


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    presets = " ".join(f"{name}: {preset.__doc__}" for name, preset in PRESETS.items())
    add = parser.add_argument
    add("--preset", choices=PRESETS, help=presets)
    add("--operators", nargs="+", default=["*"], help="names or patterns, such as 'clamp*'")
    add("--dtypes", nargs="+", help="such as float32 int64")
    add("--sizes", nargs="+", type=int, help=f"elements (default: {IN_CACHE}, or the preset's)")
    add("--forms", nargs="+", choices=FORMS, help="; ".join(map(": ".join, FORMS.items())))
    add("--device", choices=("cpu", "cuda"), default="cpu")
    add("--threads", type=int, default=1, help="0 keeps torch's default")
    add("--rounds", type=int, default=15, help="turns that each contender gets")
    add("--peers", nargs="+", choices=PEERS, default=[], help="time these too; install them first")
    add("--intel-mkl", action="store_true", help="also time ATen on MKL's path for Intel's CPUs")
    add("--no-huge-pages", action="store_true")
    add("--json", type=Path)
    add("--plot", type=Path, help="an image file")
    add_record_option(parser)
    return parser


def choose_cases(options: argparse.Namespace) -> list[Case]:
    def wanted(case: Case) -> bool:
        return (
            any(fnmatch(case.spec.name, pattern) for pattern in options.operators)
            and (not options.dtypes or dtype_name(case.dtype) in options.dtypes)
            and (not options.sizes or case.size in options.sizes)
            and (not options.forms or case.form in options.forms)
        )

    cases = (
        PRESETS[options.preset]()
        if options.preset
        else grid(options.sizes or [IN_CACHE], options.forms or PLAIN_FORMS)
    )
    return list(filter(wanted, cases))


def main() -> None:
    parser = make_parser()
    options = parser.parse_args()
    cases = choose_cases(options)
    if not cases:
        parser.error("no case passes these filters")
    if options.device == "cuda" and not torch.cuda.is_available():
        parser.error("torch finds no GPU")
    torch.manual_seed(0)
    torch.set_num_threads(options.threads or torch.get_num_threads())
    if options.no_huge_pages:
        torch_ext.set_huge_pages(False)

    results = [
        measure(case, options.device, options.rounds, options.peers)
        for case in tqdm(cases, leave=False, disable=None)
    ]

    machine = describe() | {"threads": str(torch.get_num_threads())}
    machine["device"] = machine["CPU" if options.device == "cpu" else "GPU"]
    if path := intel_mkl.report_path():
        return report.write_json(path, machine, results)
    if options.intel_mkl:
        results = intel_mkl.with_intel_speedups(results)
    print(*(f"{key}: {value}" for key, value in machine.items()), "", sep="\n")
    print(report.table(results), "", report.summary(results), sep="\n")
    if options.json:
        report.write_json(options.json, machine, results)
    if options.plot:
        chart = report.chart(results)
        chart.supxlabel("{device}, torch {torch}, threads: {threads}".format(**machine))
        chart.savefig(options.plot)
    if options.record:
        title = PRESETS[options.preset].__doc__ if options.preset else "Speed"
        blocks = report.page(results, torch.get_num_threads())
        chart = report.chart([r for r in results if r.form != "slowest"] or results)
        record(options.record, str(title).rstrip("."), *blocks, chart=chart, device=options.device)


if __name__ == "__main__":
    main()
