"""Builds torch_ext._C with ninja: each family once per instruction set, and for CUDA if it can.

torch's BuildExtension gives every source the same flags, so it cannot build one file for several
instruction sets. This writes the ninja file itself.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).parent.resolve()
sys.path.insert(0, str(ROOT))

from tools.packaging.build_jobs import job_count  # noqa: E402
from tools.packaging.cuda_toolkit import Toolkit, choose_toolkit  # noqa: E402

CSRC = ROOT / "csrc"
HEADER = "precompiled.h"
OLDEST_TORCH = (2, 11)

AVX2 = ["-mavx2", "-mfma", "-mf16c", "-mtune=skylake"]  # the generic tuning splits unaligned loads
AVX512 = [
    *AVX2,
    *(f"-mavx512{set}" for set in ("f", "bw", "dq", "vl")),
    "-mprefer-vector-width=512",
]
# The baseline comes first, here and in the link: of several copies of an inline function, the
# linker keeps the first, which every CPU can then run.
VECTOR_SETS: dict[str, dict[str, list[str]]] = {
    "x86_64": {"AVX2": AVX2, "AVX512": AVX512},
    "aarch64": {"NEON": []},
}
INSTRUCTION_SETS = {"DEFAULT": [], **VECTOR_SETS.get(platform.machine(), {})}

# Contraction is off so that a result's bits depend on the source alone.
CXX_FLAGS = ["-fPIC", "-fvisibility=hidden", "-ffp-contract=off", "-fno-math-errno", "-Wall"]
# GCC 12 warns falsely inside its own AVX-512 headers.
KERNEL_FLAGS = ["-O3", "-fno-trapping-math", "-Wdouble-promotion", "-Wno-uninitialized"]
NVCC_FLAGS = ["-O3", "--fmad=false", "--extended-lambda", "--expt-relaxed-constexpr"]
TORCH_LIBRARIES = ["-lc10", "-ltorch_cpu", "-ltorch_python"]

NINJA_RULES = """\
rule compile
  command = $compiler -MMD -MF $out.d -c $in -o $out
  description = $out
  depfile = $out.d
  deps = gcc
rule copy
  command = cp $in $out
  description = $out
rule link
  command = {link}
  description = $out
"""


@dataclass
class Unit:
    """One run of a compiler."""

    name: str
    compiler: str
    source: Path
    flags: list[str]
    needs: str = ""


def torch_release() -> str:
    """The major and minor version of the torch being built against."""
    import torch

    release = tuple(int(part) for part in torch.__version__.split(".")[:2])
    if release < OLDEST_TORCH:
        sys.exit(
            f"torch_ext needs torch 2.11 or newer, and this environment has {torch.__version__}"
        )
    return "{}.{}".format(*release)


def families() -> list[str]:
    return sorted(source.parent.name for source in CSRC.glob("ops/*/ops.cpp"))


def for_each(macro: str, names: list[str]) -> str:
    """Defines a macro that applies its argument to each of the names."""
    return f"-D{macro}(apply)=" + " ".join(f"apply({name})" for name in names)


def units(cuda: Toolkit | None) -> list[Unit]:
    import torch
    from torch.utils import cpp_extension

    cxx = os.environ.get("CXX", "c++")
    common = ["-std=c++20", "-DNDEBUG", f"-DEXT_WITH_CUDA={int(bool(cuda))}", f"-I{CSRC}"]
    for path in cpp_extension.include_paths():
        common += ["-isystem", path]
    host = [*common, *CXX_FLAGS, *shlex.split(os.environ.get("CXXFLAGS", ""))]

    def select(family: str) -> list[str]:
        return [f"-DEXT_FAMILY={family}", f'-DEXT_FAMILY_HEADER="ops/{family}/kernels.h"']

    kernels = CSRC / "cpu" / "kernels.cpp"
    flags = [*host, "-O2", "-isystem", sysconfig.get_path("include")]
    flags.append(for_each("EXT_FOR_EACH_FAMILY", families()))
    # GCC and clang look for the precompiled form beside the header, so that is copied.
    header = Unit(f"{HEADER}.gch", cxx, Path(HEADER), [*flags, "-x", "c++-header"])
    flags += ["-include", HEADER]
    result = [header] + [
        Unit(f"{source.relative_to(CSRC).with_suffix('.o')}", cxx, source, flags, header.name)
        for source in sorted(CSRC.rglob("*.cpp"))
        if source != kernels
    ]
    for isa, machine in INSTRUCTION_SETS.items():
        flags = [
            *host,
            *KERNEL_FLAGS,
            *machine,
            f"-DCPU_CAPABILITY={isa}",
            f"-DCPU_CAPABILITY_{isa}",
        ]
        result += [Unit(f"{isa}/{f}.o", cxx, kernels, flags + select(f)) for f in families()]
    if cuda:
        flags = [*common, "-DCPU_CAPABILITY=CUDA", *NVCC_FLAGS, *cpp_extension.COMMON_NVCC_FLAGS]
        flags += [*cuda.architectures, "-Xcompiler", ",".join(CXX_FLAGS)]
        # ATen's headers want cuBLAS's and cuSPARSE's, which come with the torch wheel.
        for folder in sorted(Path(torch.__file__).parents[1].glob("nvidia/*/include")):
            flags += ["-Xcompiler", f"-idirafter{folder}"]
        compiler = os.environ.get("PYTORCH_NVCC", shlex.quote(cuda.nvcc))
        kernels = CSRC / "cuda" / "kernels.cu"
        result += [Unit(f"CUDA/{f}.o", compiler, kernels, flags + select(f)) for f in families()]
        others = sorted(set(CSRC.rglob("*.cu")) - {kernels})
        result += [Unit(f"CUDA/{source.stem}.o", compiler, source, flags) for source in others]
    return result


def link_command(cuda: Toolkit | None) -> str:
    from torch.utils import cpp_extension

    libraries = [f"-L{path}" for path in cpp_extension.library_paths()] + TORCH_LIBRARIES
    if cuda:  # nvcc knows where its runtime library is
        linker = shlex.join([cuda.nvcc, "-shared", "-cudart=shared"])
        libraries += ["-lc10_cuda", "-ltorch_cuda"]
    else:
        linker = f"{os.environ.get('CXX', 'c++')} -shared"
    return f"{linker} $in -o $out {shlex.join(libraries)} {os.environ.get('LDFLAGS', '')}"


def ninja_file(cuda: Toolkit | None) -> str:
    from ninja.ninja_syntax import escape_path

    header, *objects = units(cuda)
    text = NINJA_RULES.format(link=link_command(cuda))
    text += f"build {HEADER}: copy {escape_path(str(CSRC / HEADER))}\n"
    for unit in [header, *reversed(objects)]:  # the slowest first
        text += f"build {unit.name}: compile {escape_path(str(unit.source))} | {unit.needs}\n"
        text += f"  compiler = {unit.compiler} {shlex.join(unit.flags)}\n"
    return text + f"build _C.so: link {' '.join(unit.name for unit in objects)}\n"


class BuildWithNinja(build_ext):
    def build_extension(self, extension: Extension) -> None:
        import torch

        release = torch_release()
        choice = choose_toolkit()
        cuda, why_not = (None, choice) if isinstance(choice, str) else (choice, "")
        if why_not:
            print(f"torch_ext: leaving out the CUDA kernels, since {why_not}", file=sys.stderr)
        # One lasting folder per torch and Python keeps every rebuild incremental.
        folder = ROOT / "build" / f"torch-{torch.__version__}-{sys.implementation.cache_tag}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "build.ninja").write_text(ninja_file(cuda))
        subprocess.run(["ninja", "-C", folder, "-j", str(job_count())], check=True)

        library = Path(self.get_ext_fullpath(extension.name))
        library.parent.mkdir(parents=True, exist_ok=True)
        library.unlink(missing_ok=True)  # a running program may have it mapped
        shutil.copy(folder / "_C.so", library)
        self.build_info = (
            f"TORCH = {release!r}\n"
            f"CUDA: str | None = {cuda and torch.version.cuda!r}\n"
            f"WHY_NO_CUDA = {why_not!r}\n"
        )

    def run(self) -> None:
        super().run()
        library = Path(self.get_ext_fullpath("torch_ext._C"))
        library.with_name("_build_info.py").write_text(self.build_info)


setup(
    ext_modules=[Extension("torch_ext._C", sources=[])],
    cmdclass={"build_ext": BuildWithNinja},
)
