"""ATen as it runs on Intel's CPUs, where MKL takes its fast path.

MKL asks once whether the CPU is Intel's. A preloaded library can answer for it, so those timings
take a process of their own. MKL then uses AVX-512 or AVX2, whichever the CPU has.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Result

PEER = "MKL as on Intel"
ANSWER = "int mkl_serv_intel_cpu_true(void) { return 1; }"
TO_REPORT = "TORCH_EXT_INTEL_MKL_REPORT"


def report_path() -> Path | None:
    """In the process that has the library preloaded, where it is to write its results."""
    return Path(os.environ[TO_REPORT]) if TO_REPORT in os.environ else None


def with_intel_speedups(results: Sequence[Result]) -> list[Result]:
    """Runs this same command again on the fast path, and adds its speedups as a peer's."""
    with TemporaryDirectory() as folder:
        library, report = Path(folder, "intel.so"), Path(folder, "report.json")
        compiler = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", str(library)]
        subprocess.run(compiler, input=ANSWER, text=True, check=True)
        environment = os.environ | {"LD_PRELOAD": str(library), TO_REPORT: str(report)}
        subprocess.run([sys.executable, *sys.orig_argv[1:]], env=environment, check=True)
        again = json.loads(report.read_text())["results"]
    return [
        replace(result, peer_speedups=result.peer_speedups | {PEER: other["speedup"]})
        for result, other in zip(results, again, strict=True)
    ]
