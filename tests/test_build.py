"""What the build decides, with stand-ins for nvcc, for torch's CUDA and for a container."""

import os
import subprocess
from importlib import metadata
from pathlib import Path

import pytest
import torch
from packaging.requirements import Requirement

from tests.support import ROOT, run_python
from tools.packaging.build_jobs import job_count
from tools.packaging.cuda_toolkit import Toolkit, choose_toolkit
from torch_ext._library import _C


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """One with a GPU and a torch for CUDA 12.8. The function installs an nvcc."""
    monkeypatch.setattr(torch.version, "cuda", "12.8")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setenv("CUDA_HOME", str(tmp_path))
    monkeypatch.setenv("TORCH_CUDA_ARCH_LIST", "8.0")
    monkeypatch.delenv("FORCE_CUDA", raising=False)

    def install(release, compiling="true"):
        nvcc = tmp_path / "bin" / "nvcc"
        nvcc.parent.mkdir()
        version = f"echo Cuda compilation tools, release {release}, V{release}.1"
        nvcc.write_text(f'#!/bin/sh\nif [ "$1" = --version ]; then {version}; else {compiling}; fi')
        nvcc.chmod(0o755)
        return str(nvcc)

    return install


def test_a_matching_nvcc_builds_for_the_cards_that_it_can(machine, monkeypatch):
    monkeypatch.setenv("TORCH_CUDA_ARCH_LIST", "6.1;8.0")
    nvcc = machine("12.6")
    assert choose_toolkit() == Toolkit(nvcc, ["-gencode=arch=compute_80,code=sm_80"])
    monkeypatch.setenv("FORCE_CUDA", "0")
    assert choose_toolkit() == "FORCE_CUDA=0 was set"


@pytest.mark.parametrize(
    ("nvcc", "cards", "reason"),
    [
        (None, "8.0", "there is no nvcc"),
        (("13.0",), "8.0", "is from CUDA 13.0, but torch was built with CUDA 12.8"),
        (("11.8",), "8.0", "is from CUDA 11.8"),
        (("12.8",), "6.1", "need sm_70 or newer"),
        (("12.0", "echo unsupported GNU version >&2; exit 1"), "8.0", "unsupported GNU version"),
    ],
)
def test_cuda_is_left_out_with_a_reason(nvcc, cards, reason, machine, monkeypatch):
    if nvcc:
        machine(*nvcc)
    monkeypatch.setenv("TORCH_CUDA_ARCH_LIST", cards)
    assert reason in choose_toolkit()
    monkeypatch.setenv("FORCE_CUDA", "1")
    with pytest.raises(SystemExit, match=reason):
        choose_toolkit()


@pytest.mark.parametrize(
    ("files", "jobs"),
    [
        ({"cpu.max": "max 100000", "memory.max": "max"}, 3),
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "100000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1", "memory/memory.limit_in_bytes": str(5 * 2**29)}, 2),
        ({"memory.max": str(2**29)}, 1),
    ],
)
def test_jobs_follow_the_usable_cores_and_memory(files, jobs, tmp_path, monkeypatch):
    monkeypatch.delenv("MAX_JOBS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 5, 9})
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert job_count(tmp_path) == jobs
    monkeypatch.setenv("MAX_JOBS", "7")
    assert job_count(tmp_path) == 7


@pytest.mark.parametrize(
    ("words", "required"),
    [
        ([], []),
        ([f"torch=={torch.__version__}", "torchvision==0.1"], []),
        (["torch==2.99.0"], ["torch==2.99.0,>=2.11"]),
        (["-r", "{tmp}/requirements.txt"], ["torch>=2.11,>=2.98"]),
    ],
)
def test_the_build_takes_the_torch_that_pip_is_about_to_install(words, required, tmp_path):
    """The process between stands for pip, whose command line the backend reads."""
    (tmp_path / "requirements.txt").write_text("numpy\ntorch >= 2.98  # a comment\n")
    hook = "import torch_ext_backend as b; print(b.get_requires_for_build_wheel())"
    pip = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {hook!r}], check=True)"
    words = [word.format(tmp=tmp_path) for word in words]
    process = run_python("-c", pip, "install", *words, PYTHONPATH=str(ROOT / "tools/packaging"))
    assert process.stdout == f"{required}\n"


def test_a_wheel_never_asks_for_another_torch():
    dependencies = metadata.requires("torch_ext")
    (required,) = (r for r in map(Requirement, dependencies) if r.name == "torch")
    assert all(version in required.specifier for version in ("2.11.0", torch.__version__, "3.0"))


def test_the_library_has_no_threads_of_its_own():
    symbols = subprocess.check_output(
        ["nm", "-D", "--undefined-only", Path(_C.__file__)], text=True
    )
    assert "torch_parallel_for" in symbols
    assert "GOMP_" not in symbols and "__kmpc" not in symbols
