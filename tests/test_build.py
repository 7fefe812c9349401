"""What the build decides, with stand-ins for the compilers, for pip and for a container."""

import os
import re
import shutil
import subprocess
import sys
import venv
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import pytest
import torch
from packaging.requirements import Requirement

from tests.support import ROOT, run_python
from tools.packaging.build_jobs import job_count
from tools.packaging.cuda_toolkit import Toolkit, choose_toolkit
from tools.packaging.plan import INSTRUCTION_SETS, families
from torch_ext._library import _C

IMPORT_BACKEND = (
    "import sys; sys.path.append('tools/packaging'); import torch_ext_backend as backend"
)
BUILD = "backend.build_wheel('dist')"
COMPILERS_OWN = {"__clang_call_terminate"}  # two calls, and no arithmetic

STAND_IN_COMPILER = """#!/bin/sh
while [ $# -gt 0 ]; do
  if [ "$1" = -o ]; then touch "$2" && echo "$2" >>"$0.log"; fi
  shift
done
"""


@pytest.fixture
def source(tmp_path):
    """A copy of the source folder, without what an earlier build wrote."""
    copy = tmp_path / "source"
    built = shutil.ignore_patterns("__pycache__", "*.so", "_build_info.py", "_families.py")
    for folder in ("csrc", "specs", "tools", "torch_ext"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=built)
    for file in ("MANIFEST.in", "README.md", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / file, copy)
    (copy / "c++").write_text(STAND_IN_COMPILER)
    (copy / "c++").chmod(0o755)
    return copy


def link_packages(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        package = Path(find_spec(name).origin).parent
        for entry in (package, *package.parent.glob(f"{name}-*.dist-info")):
            (folder / entry.name).symlink_to(entry)
    return folder


def build_wheel(source, **environment):
    """What was compiled, and what the user saw. The process between stands for pip."""
    log = source / "c++.log"
    log.write_text("")
    pip = f"""if True:
        import subprocess, sys
        hook = [sys.executable, '-c', "{IMPORT_BACKEND}; {BUILD}"]
        process = subprocess.run(hook, cwd={str(source)!r}, capture_output=True, text=True)
        assert process.returncode == 0, process.stdout + process.stderr"""
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    process = run_python(
        "-c", pip, CXX=str(source / "c++"), FORCE_CUDA="0", PATH=path, **environment
    )
    return set(log.read_text().split()), process.stderr


def wheel_of(source):
    (wheel,) = source.glob("dist/*.whl")
    return ZipFile(wheel)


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
    overlay = link_packages(tmp_path / "overlay", "setuptools")
    hook = f"{IMPORT_BACKEND}; print(backend.get_requires_for_build_wheel())"
    pip = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {hook!r}], check=True)"
    words = [word.format(tmp=tmp_path) for word in words]
    process = run_python("-c", pip, "install", *words, PYTHONPATH=str(overlay))
    assert process.stdout == f"{required}\n"


def test_an_environment_that_hides_torch_stops_the_build(source, tmp_path):
    """As those of uv and `python -m build` do. Fetching a torch there would build for that one."""
    venv.create(tmp_path / "isolated")
    (site_packages,) = tmp_path.glob("isolated/lib/*/site-packages")
    link_packages(site_packages, "setuptools", "_distutils_hack", "packaging", "ninja")
    hooks = f"{IMPORT_BACKEND}; print(backend.get_requires_for_build_wheel(), flush=True); {BUILD}"
    process = subprocess.run(
        [tmp_path / "isolated/bin/python", "-c", hooks], cwd=source, capture_output=True, text=True
    )
    assert process.stdout.startswith("[]\n")
    assert process.returncode and "--no-build-isolation" in process.stderr


def test_building_twice(source, tmp_path):
    """The README's two commands: pip's first build has a temporary torch, in another place."""
    temporary = link_packages(tmp_path / "temporary", "torch")
    deleted = source / "torch_ext" / "deleted.py"
    deleted.touch()
    compiled, shown = build_wheel(source, PYTHONPATH=str(temporary))
    assert {"HOST/precompiled.h.gch", "DEFAULT/gamma.o", "_C.so"} <= compiled
    assert 5 < shown.count("Compiling torch_ext") <= 10

    shutil.rmtree(temporary)
    deleted.unlink()
    assert build_wheel(source) == (set(), "")
    assert "torch_ext/deleted.py" not in wheel_of(source).namelist()


def test_what_the_wheel_holds(source):
    shutil.copytree(source / "csrc/ops/windows", source / "csrc/ops/newcomer")
    (source / "torch_ext/_api/newcomer.py").touch()
    build_wheel(source)
    wheel = wheel_of(source)
    names = set(wheel.namelist())
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"torch_ext"}
    assert {"torch_ext/py.typed", "torch_ext/_startup/sitecustomize.py"} <= names
    assert b"from torch_ext._api.newcomer import *" in wheel.read("torch_ext/_families.py")

    headers = {name for name in names if name.endswith(".h")}
    assert {name.split("/")[2] for name in headers} == {"simd", "numeric", "math"}
    for name in headers:
        for included in re.findall(r'#include "(.*)"', wheel.read(name).decode()):
            assert f"torch_ext/include/{included}" in headers, name
    for name in (name for name in names if name.endswith(".py")):
        assert not re.search(rb"(from|import) (specs|tests|tools)\b", wheel.read(name)), name


def test_link_order_does_not_matter():
    """Of a symbol's several copies the linker keeps any one, which this CPU might not run."""
    objects = [
        (isa, file)
        for isa in INSTRUCTION_SETS.keys() - {"DEFAULT"}
        for family in families()
        for file in ROOT.glob(f"build/torch-{torch.__version__}-*/{isa}/{family}.o")
    ]
    if not objects:
        pytest.skip("the library was not built in this folder")
    for isa, file in objects:
        listing = ["nm", "--defined-only", "--extern-only", "--portability", file]
        symbols = subprocess.check_output(listing, text=True).splitlines()
        code = [name for name, kind, *_ in map(str.split, symbols) if kind in "TW"]
        assert code
        assert [name for name in code if isa not in name and name not in COMPILERS_OWN] == []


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
