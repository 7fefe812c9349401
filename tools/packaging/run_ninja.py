"""Runs ninja, and shows its progress although the installer hides a build's output."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import TextIO

from tools.packaging.build_jobs import job_count

NINJA_SETTINGS = {"NINJA_STATUS": "[%f/%t] "}
# Without these, ccache passes over every source that uses a precompiled or a generated header.
CCACHE_SETTINGS = {
    "CCACHE_SLOPPINESS": "pch_defines,time_macros,include_file_mtime,include_file_ctime"
}


def installers_stderr() -> TextIO | None:
    """Unless the installer was told to be quiet, or shows our own output anyway."""
    installer = Path(f"/proc/{os.getppid()}")
    stream = installer / "fd" / "2"
    try:
        words = (installer / "cmdline").read_bytes().split(b"\0")
        told = any(re.fullmatch(rb"-[qv]+|--quiet|--verbose", word) for word in words)
        # In a plain file, the installer would write over our lines.
        if told or stream.is_file() or stream.samefile("/proc/self/fd/2"):
            return None
        return stream.open("w")
    except OSError:  # another user's process, or a socket
        return None


def show_progress(stream: TextIO, done: int, total: int) -> None:
    text = f"  Compiling torch_ext: {done} of {total} steps "
    if stream.isatty():
        print(
            f"\r\x1b[K{text} ", end="", file=stream, flush=True
        )  # the spinner takes the last place
    elif 10 * done // total > 10 * (done - 1) // total:
        print(text.rstrip(), file=stream, flush=True)


def run_ninja(folder: Path) -> None:
    progress = installers_stderr()
    command = ["ninja", "-C", str(folder), "-j", str(job_count())]
    environment = {**CCACHE_SETTINGS, **os.environ, **NINJA_SETTINGS}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as ninja:
        assert ninja.stdout
        for line in ninja.stdout:
            print(line.decode(errors="replace"), end="", flush=True)
            if progress and (status := re.match(rb"\[(\d+)/(\d+)\] ", line)):
                show_progress(progress, int(status[1]), int(status[2]))
    if ninja.returncode:
        sys.exit("torch_ext did not compile: the compiler's messages are above")
