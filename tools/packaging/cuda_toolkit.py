"""Decides whether the CUDA kernels are built, and with which nvcc for which cards."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from tempfile import TemporaryDirectory

OLDEST_ARCHITECTURE = 70  # the kernels take __grid_constant__ parameters


@dataclass
class Toolkit:
    nvcc: str
    architectures: list[str]
    """nvcc's -gencode flags."""


class Unusable(Exception):
    """Why the CUDA kernels cannot be built."""


def output_of(*command: str) -> str:
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode:
        raise Unusable(f"`{' '.join(command)}` failed: {process.stderr.strip()}")
    return process.stdout


def matching_nvcc(torchs_cuda: str) -> str:
    """Across major versions the runtime's structures differ, so a build would misread them."""
    home = os.environ.get("CUDA_HOME")
    nvcc = shutil.which(f"{home}/bin/nvcc" if home else "nvcc")
    if nvcc is None:
        raise Unusable(f"there is no nvcc in {home}/bin" if home else "there is no nvcc on PATH")
    release = re.search(r"release ((\d+)\.\d+)", output_of(nvcc, "--version"))
    if not release or release[2] != torchs_cuda.split(".")[0]:
        raise Unusable(
            f"{nvcc} is from CUDA {release[1] if release else 'of an unknown version'}, but torch "
            f"was built with CUDA {torchs_cuda}; point CUDA_HOME at a toolkit of that major version"
        )
    return nvcc


def architectures() -> list[str]:
    import torch
    from torch.utils import cpp_extension

    if not (os.environ.get("TORCH_CUDA_ARCH_LIST") or torch.cuda.is_available()):
        raise Unusable("there is no GPU, and TORCH_CUDA_ARCH_LIST names none")
    wanted = cpp_extension._get_cuda_arch_flags()
    flags = [f for f in wanted if int(re.findall(r"\d+", f)[0]) >= OLDEST_ARCHITECTURE]
    if not flags:
        raise Unusable(f"the kernels need sm_{OLDEST_ARCHITECTURE} or newer, not {wanted}")
    return flags


def usable_toolkit(forced: bool) -> Toolkit:
    import torch

    if not torch.version.cuda:
        raise Unusable(f"torch {torch.__version__} was built without CUDA")
    if not (forced or torch.cuda.is_available()):
        raise Unusable("torch finds no GPU; FORCE_CUDA=1 builds the kernels all the same")
    toolkit = Toolkit(matching_nvcc(torch.version.cuda), architectures())
    # Only nvcc knows which standards, cards and host compilers it takes.
    with TemporaryDirectory() as folder:
        empty = ["-x", "cu", "-c", os.devnull, "-o", f"{folder}/empty.o"]
        output_of(toolkit.nvcc, "-std=c++20", *toolkit.architectures, *empty)
    return toolkit


def choose_toolkit() -> Toolkit | str:
    """The toolkit, or the reason for leaving CUDA out. With FORCE_CUDA=1 that stops the build."""
    choice = os.environ.get("FORCE_CUDA")
    if choice == "0":
        return "FORCE_CUDA=0 was set"
    try:
        return usable_toolkit(forced=choice == "1")
    except Unusable as reason:
        if choice == "1":
            sys.exit(f"FORCE_CUDA=1, but {reason}")
        return str(reason)
