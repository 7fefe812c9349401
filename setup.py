"""Builds torch_ext._C with ninja, and adds to the package what only the build knows."""

import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent.resolve()
sys.path.insert(0, str(ROOT))

from tools.packaging.cuda_toolkit import choose_toolkit  # noqa: E402
from tools.packaging.plan import CSRC, Plan, families  # noqa: E402
from tools.packaging.run_ninja import run_ninja  # noqa: E402

OLDEST_TORCH = (2, 11)
SHIPPED_HEADERS = ("simd", "numeric", "math")  # they know nothing of tensors

NO_TORCH = """\
torch_ext must be compiled against the torch that it will run with, and this build sees none.
uv and `python -m build` hide it. In the environment that has your torch, run
    uv pip install 'setuptools>=77' ninja && uv pip install --no-build-isolation .
or  pip install 'setuptools>=77' ninja && python -m build --no-isolation
or  pip install ."""


def torch_release() -> str:
    """The major and minor version of the torch being built against."""
    if not find_spec("torch"):
        sys.exit(NO_TORCH)
    import torch

    release = tuple(int(part) for part in torch.__version__.split(".")[:2])
    if release < OLDEST_TORCH:
        sys.exit(
            f"torch_ext needs torch 2.11 or newer, and this environment has {torch.__version__}"
        )
    return "{}.{}".format(*release)


def family_imports() -> str:
    """Spelled out, since a type checker cannot follow a search of the folder."""
    public = [name for name in families() if (ROOT / "torch_ext/_api" / f"{name}.py").exists()]
    return "".join(f"from torch_ext._api.{name} import *\n" for name in public)


class BuildWithHeaders(build_py):
    def run(self) -> None:
        package = Path(self.build_lib) / "torch_ext"
        shutil.rmtree(package, ignore_errors=True)  # setuptools would ship files since deleted
        super().run()
        for folder in SHIPPED_HEADERS:
            shutil.copytree(CSRC / folder, package / "include" / folder)


class BuildWithNinja(build_ext):
    def build_extension(self, extension: Extension) -> None:
        release = torch_release()
        import torch

        choice = choose_toolkit()
        cuda, why_not = (None, choice) if isinstance(choice, str) else (choice, "")
        if why_not:
            print(f"torch_ext: leaving out the CUDA kernels, since {why_not}", file=sys.stderr)
        # One lasting folder per torch and Python keeps every rebuild incremental.
        folder = ROOT / "build" / f"torch-{torch.__version__}-{sys.implementation.cache_tag}"
        Plan(folder, cuda).write()
        run_ninja(folder)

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
        package = Path(self.get_ext_fullpath("torch_ext._C")).parent
        (package / "_build_info.py").write_text(self.build_info)
        (package / "_families.py").write_text(family_imports())


setup(
    ext_modules=[Extension("torch_ext._C", sources=[])],
    cmdclass={"build_py": BuildWithHeaders, "build_ext": BuildWithNinja},
)
