"""Check the CUDA kernels without a GPU: spills, the width of loads, and double arithmetic.

Build with `FORCE_CUDA=1 TORCH_CUDA_ARCH_LIST=8.0+PTX`, and name the objects in build/*/CUDA.
"""

import argparse
import re
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from tabulate import tabulate

# The functor in a demangled name, where it stores float.
FUNCTOR = re.compile(r"ext::ops::((?:(?!ext::cuda)[\w:<>, ])*?)<float>")
NAMESPACE = re.compile(r"ext::(?:ops|math)::|_INTERNAL_\w+::")
SYMBOL = r"_Z\w+"
# The brace that ends a call has a space after it.
DEFINITION = re.compile(rf"\.(?:entry|func)[^;{{]*?({SYMBOL})\([^;{{]*\{{(.*?)^\}}$", re.S | re.M)
DOUBLE_ARITHMETIC = re.compile(r"\b(?:fma|mul|add|sub|div|sqrt)(?:\.rn)?\.f64")
WIDE_LOAD = re.compile(r"ld\.global(?:\.nc)?\.(?:v4\.[fub]32|v2\.[fub]64)")


@dataclass
class Findings:
    """Over all the kernels and device functions of one functor, in float32."""

    double: bool = False
    wide_loads: bool = False
    registers: int = 0
    spilled_bytes: int = 0


def run(*command: str | Path, given: str | None = None) -> str:
    process = subprocess.run(command, input=given, capture_output=True, text=True, check=True)
    return process.stdout + process.stderr


def inspect(architectures: list[str], library: Path) -> dict[str, Findings]:
    ptx = run("cuobjdump", "--dump-ptx", library)
    ptx = ptx[ptx.index(".version") :]
    symbols = sorted(set(re.findall(SYMBOL, ptx)))
    names = run("c++filt", "--no-recurse-limit", given="\n".join(symbols)).splitlines()
    findings: dict[str, Findings] = defaultdict(Findings)
    of_symbol = {
        symbol: findings[NAMESPACE.sub("", match[1])]
        for symbol, name in zip(symbols, names, strict=True)
        if (match := FUNCTOR.search(name))
    }
    bodies = dict(re.findall(DEFINITION, ptx))

    @cache
    def uses_double(symbol: str) -> bool:
        """Long bodies are functions of their own, shared among the dtypes."""
        body = bodies.get(symbol, "")
        callees = set(re.findall(SYMBOL, body)) - {symbol}
        return bool(DOUBLE_ARITHMETIC.search(body)) or any(map(uses_double, callees))

    for symbol, body in bodies.items():
        if found := of_symbol.get(symbol):
            found.double |= uses_double(symbol)
            found.wide_loads |= bool(WIDE_LOAD.search(body))

    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "kernels.ptx")
        source.write_text(ptx)
        for arch in architectures:
            log = run(
                "ptxas",
                "-v",
                "--fmad=false",
                f"-arch={arch}",
                source,
                "-o",
                source.with_suffix(".cubin"),
            )
            for section in log.split("Compiling entry function '")[1:]:
                if found := of_symbol.get(section.partition("'")[0]):
                    registers = map(int, re.findall(r"Used (\d+) registers", section))
                    spills = map(int, re.findall(r"(\d+) bytes spill stores", section))
                    found.registers = max(found.registers, *registers)
                    found.spilled_bytes = max(found.spilled_bytes, *spills)
    return findings


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.inspect_cuda", description=__doc__)
    parser.add_argument("objects", nargs="+", type=Path)
    parser.add_argument(
        "--architectures",
        nargs="*",
        default=["sm_80", "sm_90"],
        help="none skips ptxas, which is slow",
    )
    options = parser.parse_args()

    rows = [
        (name, f.double, f.wide_loads, f.registers, f.spilled_bytes)
        for findings in ThreadPoolExecutor().map(
            partial(inspect, options.architectures), options.objects
        )
        for name, f in findings.items()
    ]
    headers = ("functor", "double", "128-bit loads", "registers", "bytes spilled")
    print(tabulate(rows, headers, tablefmt="github"))


if __name__ == "__main__":
    main()
