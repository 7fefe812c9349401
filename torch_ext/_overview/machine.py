"""What a figure was measured on."""

import platform
import re
from pathlib import Path

import torch

import torch_ext
from torch_ext._library import _C, CUDA, TORCH, WHY_NO_CUDA


def cpu_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    fields = dict(re.findall(r"^(model name|cpu family)\s*: (.*)$", text, re.MULTILINE))
    return (
        "{model name}, family {cpu family}".format(**fields)
        if len(fields) == 2
        else platform.machine()
    )


def describe() -> dict[str, str]:
    supported = ", ".join(_C.supported_cpu_capabilities())
    return {
        "torch": torch.__version__,
        "built for": f"torch {TORCH}, by {_C.compiler}",
        "CUDA kernels": f"for CUDA {CUDA}" if CUDA else f"left out, since {WHY_NO_CUDA}",
        "CPU": cpu_name(),
        "kernels": f"{torch_ext.cpu_capability()} (of {supported})",
        "huge pages": "requested" if torch_ext.huge_pages_enabled() else "off",
        "GPU": torch.cuda.get_device_name() if torch.cuda.is_available() else "none",
    }
