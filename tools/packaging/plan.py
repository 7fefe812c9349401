"""The ninja file: the host code, and each family's kernels per instruction set and for CUDA.

torch's BuildExtension gives every source the same flags, so it cannot build one file for several
instruction sets.
"""

import os
import platform
import re
import shlex
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from tools.packaging.cuda_toolkit import Toolkit

CSRC = Path(__file__).resolve().parents[2] / "csrc"
CPU_KERNELS = CSRC / "cpu" / "kernels.cpp"
CUDA_KERNELS = CSRC / "cuda" / "kernels.cu"
PRECOMPILED = CSRC / "precompiled.h"

# Each run of the compiler spends seconds on torch's templates, so a folder of host code is compiled
# as one source. The families go in batches, so that editing one does not recompile them all.
FAMILIES_PER_BATCH = 4

AVX2 = ["-mavx2", "-mfma", "-mf16c", "-mtune=skylake"]  # the generic tuning splits unaligned loads
AVX512 = [
    *AVX2,
    *(f"-mavx512{set}" for set in ("f", "bw", "dq", "vl")),
    "-mprefer-vector-width=512",
]
VECTOR_SETS: dict[str, dict[str, list[str]]] = {
    "x86_64": {"AVX512": AVX512, "AVX2": AVX2},
    "aarch64": {"NEON": []},
}
INSTRUCTION_SETS = {**VECTOR_SETS.get(platform.machine(), {}), "DEFAULT": []}

# Contraction is off so that a result's bits depend on the source alone.
CXX_FLAGS = ["-fPIC", "-fvisibility=hidden", "-ffp-contract=off", "-fno-math-errno", "-Wall"]
# GCC 12 warns falsely inside its own AVX-512 headers.
KERNEL_FLAGS = ["-O3", "-fno-trapping-math", "-Wdouble-promotion", "-Wno-uninitialized"]
# GCC's warning takes a source for a header once a batch includes it. Clang lacks that warning.
HOST_FLAGS = ["-O2", "-Wno-subobject-linkage", "-Wno-unknown-warning-option"]
NVCC_FLAGS = ["-O3", "--fmad=false", "--extended-lambda", "--expt-relaxed-constexpr"]
TORCH_LIBRARIES = ["-lc10", "-ltorch_cpu", "-ltorch_python"]

NINJA_RULES = """\
rule compile
  command = $compiler -MMD -MF $out.d -c $in -o $out
  description = $out
  depfile = $out.d
  deps = gcc
rule link
  command = {link}
  description = $out
"""


@dataclass
class Unit:
    """One run of a compiler. Paths are absolute, or else within the build folder."""

    output: str
    source: Path
    compiler: str
    flags: list[str]
    needs: str = ""


def family_sources() -> list[Path]:
    return sorted(CSRC.glob("ops/*/ops.cpp"))


def families() -> list[str]:
    return [source.parent.name for source in family_sources()]


def aten_nodes() -> list[str]:
    """The classes of ATen's autograd nodes that the operators' definitions name."""
    text = "".join(source.read_text() for source in family_sources())
    return sorted(set(re.findall(r'"(\w+Backward\d)"', text)))


def list_macros(sources: list[Path]) -> list[str]:
    """Defines those that the sources mention. Each applies its argument to every name in a list."""
    lists = {"EXT_FOR_EACH_FAMILY": families(), "EXT_FOR_EACH_ATEN_NODE": aten_nodes()}
    return [
        f"-D{macro}(apply)=" + " ".join(f"apply({name})" for name in names)
        for macro, names in lists.items()
        if any(macro in source.read_text() for source in sources)
    ]


def family_macros(family: str) -> list[str]:
    return [f"-DEXT_FAMILY={family}", f'-DEXT_FAMILY_HEADER="ops/{family}/kernels.h"']


def host_batches() -> dict[str, list[Path]]:
    definitions = family_sources()
    batches = {
        f"ops_{i // FAMILIES_PER_BATCH}": definitions[i : i + FAMILIES_PER_BATCH]
        for i in range(0, len(definitions), FAMILIES_PER_BATCH)
    }
    for source in sorted(set(CSRC.rglob("*.cpp")) - {CPU_KERNELS, *definitions}):
        batches.setdefault(source.parent.name, []).append(source)
    return batches


class Plan:
    def __init__(self, folder: Path, cuda: Toolkit | None) -> None:
        import torch
        from torch.utils import cpp_extension

        self.folder = folder
        self.cuda = cuda
        self.site_packages = Path(torch.__file__).parents[1]
        self.cxx = os.environ.get("CXX", "c++")
        self.common = ["-std=c++20", "-DNDEBUG", f"-DEXT_WITH_CUDA={int(bool(cuda))}", f"-I{CSRC}"]
        for path in cpp_extension.include_paths():
            self.common += ["-isystem", self.lasting(path)]
        self.cxx_flags = [*self.common, *CXX_FLAGS, *shlex.split(os.environ.get("CXXFLAGS", ""))]

    def lasting(self, path: str | Path) -> str:
        """Torch's files are named through a link, since a changed command compiles anew.

        pip builds with a temporary copy of torch the first time, and then with the installed one.
        """
        return str(path).replace(str(self.site_packages), "site-packages", 1)

    def generate(self, name: str, text: str) -> Path:
        """Leaves an unchanged file its date."""
        file = self.folder / name
        if not file.exists() or file.read_text() != text:
            file.parent.mkdir(exist_ok=True)
            file.write_text(text)
        return Path(name)

    def precompile(self, target: str, flags: list[str]) -> tuple[Unit, list[str]]:
        """The unit of a target's header, and the flags of the sources that use it."""
        # GCC and clang look for the precompiled form beside the header, so that is copied.
        header = self.generate(f"{target}/{PRECOMPILED.name}", PRECOMPILED.read_text())
        unit = Unit(f"{header}.gch", header, self.cxx, [*flags, "-x", "c++-header"])
        return unit, [*flags, "-include", str(header), "-Winvalid-pch", "-fpch-preprocess"]

    def host_units(self) -> list[Unit]:
        flags = [*self.cxx_flags, *HOST_FLAGS, "-isystem", sysconfig.get_path("include")]
        header, flags = self.precompile("HOST", flags)
        units = [header]
        for name, sources in host_batches().items():
            includes = "".join(f'#include "{source.relative_to(CSRC)}"\n' for source in sources)
            batch = self.generate(f"HOST/{name}.cpp", includes)
            macros = list_macros(sources)
            units.append(Unit(f"HOST/{name}.o", batch, self.cxx, flags + macros, header.output))
        return units

    def cpu_units(self, isa: str) -> list[Unit]:
        flags = [*self.cxx_flags, *KERNEL_FLAGS, *INSTRUCTION_SETS[isa]]
        flags += [f"-DCPU_CAPABILITY={isa}", f"-DCPU_CAPABILITY_{isa}"]
        header, flags = self.precompile(isa, flags)
        return [header] + [
            Unit(
                f"{isa}/{name}.o", CPU_KERNELS, self.cxx, flags + family_macros(name), header.output
            )
            for name in families()
        ]

    def cuda_units(self, cuda: Toolkit) -> list[Unit]:
        from torch.utils import cpp_extension

        flags = [*self.common, "-DCPU_CAPABILITY=CUDA", *NVCC_FLAGS, *cuda.architectures]
        flags += [*cpp_extension.COMMON_NVCC_FLAGS, "-Xcompiler", ",".join(CXX_FLAGS)]
        # ATen's headers want cuBLAS's and cuSPARSE's, which come with the torch wheel.
        for folder in sorted(self.site_packages.glob("nvidia/*/include")):
            flags += ["-Xcompiler", f"-idirafter{self.lasting(folder)}"]
        nvcc = os.environ.get("PYTORCH_NVCC", shlex.quote(cuda.nvcc))
        others = sorted(set(CSRC.rglob("*.cu")) - {CUDA_KERNELS})
        return [
            *(
                Unit(f"CUDA/{f}.o", CUDA_KERNELS, nvcc, flags + family_macros(f))
                for f in families()
            ),
            *(Unit(f"CUDA/{source.stem}.o", source, nvcc, flags) for source in others),
        ]

    def link_command(self) -> str:
        from torch.utils import cpp_extension

        libraries = [f"-L{self.lasting(path)}" for path in cpp_extension.library_paths()]
        libraries += TORCH_LIBRARIES
        if self.cuda:  # nvcc knows where its runtime library is
            linker = shlex.join([self.cuda.nvcc, "-shared", "-cudart=shared"])
            libraries += ["-lc10_cuda", "-ltorch_cuda"]
        else:
            linker = f"{self.cxx} -shared"
        return f"{linker} $in -o $out {shlex.join(libraries)} {os.environ.get('LDFLAGS', '')}"

    def write(self) -> None:
        from ninja.ninja_syntax import escape_path

        self.folder.mkdir(parents=True, exist_ok=True)
        link = self.folder / self.lasting(self.site_packages)
        link.unlink(missing_ok=True)
        link.symlink_to(self.site_packages)

        # The slowest first, so that no core waits at the end.
        units = (self.cuda_units(self.cuda) if self.cuda else []) + self.host_units()
        units += [unit for isa in INSTRUCTION_SETS for unit in self.cpu_units(isa)]
        text = NINJA_RULES.format(link=self.link_command())
        for unit in units:
            text += f"build {unit.output}: compile {escape_path(str(unit.source))} | {unit.needs}\n"
            text += f"  compiler = {unit.compiler} {shlex.join(unit.flags)}\n"
        objects = [unit.output for unit in units if unit.output.endswith(".o")]
        self.generate("build.ninja", f"{text}build _C.so: link {' '.join(objects)}\n")
