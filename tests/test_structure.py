"""The layout that docs/architecture.md describes."""

import os
import re
import subprocess

import pytest
from torch.utils.cpp_extension import include_paths

from specs.families import SPECS_BY_FAMILY
from tests.support import ROOT
from torch_ext._table import OVERLOADS

CSRC = ROOT / "csrc"
# A folder includes only itself and those of earlier layers.
LAYERS = ["simd", "numeric", "math", "kernel", "cpu cuda", "registry", "exec", "ops", "dispatch"]
LAYERS += ["drop_in", "python"]
RANKS = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer.split()}
FAMILIES = {folder.name for folder in (CSRC / "ops").iterdir()}


def sources(*folders):
    return {p: p.read_text() for f in folders for p in (CSRC / f).rglob("*") if p.is_file()}


def test_every_source_is_in_a_layer():
    assert {path.name for path in CSRC.iterdir() if path.is_dir()} == RANKS.keys()
    assert all("precompiled" in path.name for path in CSRC.iterdir() if path.is_file())


@pytest.mark.parametrize("folder", RANKS)
def test_a_folder_includes_only_earlier_ones(folder):
    for path, text in sources(folder).items():
        for header in re.findall(r'#include "(.*)"', text):
            other = header.partition("/")[0]
            assert other == folder or RANKS[other] < RANKS[folder], f"{path} includes {header}"


def test_math_knows_nothing_of_tensors():
    for path, text in sources("simd", "numeric", "math").items():
        assert not re.search(r"<(ATen/(?!cpu/vec/)|torch/|c10/core/)", text), path


def test_only_simd_has_intrinsics():
    for path, text in sources(*RANKS.keys() - {"simd"}).items():
        assert not re.search(r"\b_mm\d*_|\bv\w+q_f(32|64)\b|at::vec::", text), path


def test_kernel_code_is_in_the_namespace_of_its_target():
    kernels = {p: text for p, text in sources("ops").items() if p.name == "kernels.h"}
    for path, text in (sources("simd", "numeric", "math") | kernels).items():
        for name in re.findall(r"^namespace (ext\b.*) \{", text, re.MULTILINE):
            assert "inline EXT_TARGET" in name, path


def test_a_family_is_a_folder_of_two_files_with_one_name_everywhere():
    for family in FAMILIES:
        assert {path.name for path in (CSRC / "ops" / family).iterdir()} == {"kernels.h", "ops.cpp"}
    assert SPECS_BY_FAMILY.keys() == FAMILIES
    for family, specs in SPECS_BY_FAMILY.items():
        module = ROOT / "torch_ext" / "_api" / f"{family}.py"
        for name in {spec.operator for spec in specs}:
            homes = [p for p in module.parent.glob("*.py") if f"\ndef {name}(" in p.read_text()]
            assert homes in ([], [module]), name


def test_the_core_names_no_operator():
    """What it must know of one is a trait in that operator's definition."""
    names = "|".join({overload.name for overload in OVERLOADS})
    core = sources("registry", "exec", "dispatch", "drop_in", "python")
    core |= {path: path.read_text() for path in (ROOT / "torch_ext/_integration").glob("*.py")}
    for path, text in core.items():
        assert not re.findall(rf'"(?:\w+::)?(?:special_)?(?:{names})"', text), path


@pytest.mark.parametrize(
    ("inputs", "outputs", "error"),
    [(5, 3, ""), (6, 3, "too many operands"), (8, 1, "too many inputs")],
)
def test_operands_are_counted_at_compile_time(inputs, outputs, error):
    program = f"""
        #include "kernel/functor.h"
        struct Functor : ext::Pointwise<float, ext::Cost::Copy> {{
          std::array<float, {outputs}> operator()({", ".join(["float"] * inputs)}) const;
        }};
        static_assert(ext::Signature<Functor>::inputs == {inputs});
        static_assert(ext::Signature<Functor>::outputs == {outputs});
    """
    command = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", "-xc++", "-"]
    command += [f"-I{folder}" for folder in (CSRC, *include_paths())]
    process = subprocess.run(command, input=program, capture_output=True, text=True)
    assert bool(process.returncode) == bool(error) and error in process.stderr, process.stderr


def test_the_manual_lists_each_module_that_uses_a_private_interface():
    manual = (ROOT / "docs/architecture.md").read_text().partition("## Private interfaces")[2]
    for path in (ROOT / "torch_ext").rglob("*.py"):
        # torch._check is documented.
        if re.search(r"\btorch(\.\w+)*\._(?!_|check\b)", path.read_text()):
            assert f"`{path.relative_to(ROOT / 'torch_ext')}`" in manual


def test_the_guide_quotes_todays_code():
    def tokens(text):
        return "".join(text.split())

    files = [p for f in ("specs", "tools/fitting", "torch_ext") for p in (ROOT / f).rglob("*.py")]
    code = tokens("".join([*sources("math", "ops").values(), *(p.read_text() for p in files)]))
    guide = (ROOT / "docs/adding-an-operator.md").read_text()
    blocks = re.findall(r"```(?:cpp|python)\n(.*?)```", guide, re.DOTALL)
    assert blocks
    for passage in "\n\n".join(blocks).split("\n\n"):
        assert tokens(passage) in code, passage
