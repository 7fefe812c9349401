#!/usr/bin/env bash
# Builds and tests one configuration, in its own environment and copy of the source.
# Usage: tools/matrix.sh TORCH_VERSION [gcc | clang | sanitizers] [PYTEST ARGUMENTS ...]
# `sanitizers` is clang with AddressSanitizer and UBSan. CLANG names the compiler, PYTHON the Python.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$1 flavour=${2:-gcc}
shift $(($# > 1 ? 2 : 1))
home=${MATRIX_HOME:-$PWD/build/matrix}

[[ -d $home/torch-$version ]] || "${PYTHON:-python3}" -m venv "$home/torch-$version"
source "$home/torch-$version/bin/activate"
pip install --quiet "torch==$version" "setuptools>=77" ninja
mkdir -p "$home/$version-$flavour"
git ls-files --cached --others --exclude-standard |
  tar --create --ignore-failed-read --files-from - | tar --extract --directory "$home/$version-$flavour"
cd "$home/$version-$flavour"

build=()
[[ $flavour == gcc ]] || build+=("CXX=${CLANG:-clang++}")
if [[ $flavour == sanitizers ]]; then
  # torch's own classes are compiled without the type information that `vptr` checks.
  flags="-fsanitize=address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all -shared-libasan"
  build+=("CXXFLAGS=$flags" "LDFLAGS=$flags")
fi
env "${build[@]}" pip install --quiet --no-build-isolation --editable ".[test]"

if [[ $flavour == sanitizers ]]; then
  runtime() { "${CLANG:-clang++}" -print-file-name="$1"; }
  export LD_PRELOAD="$(runtime "libclang_rt.asan-$(uname -m).so") $(runtime libstdc++.so)"
  export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:alloc_dealloc_mismatch=0
fi
pytest -m "" "$@"
