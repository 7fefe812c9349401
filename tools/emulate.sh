#!/usr/bin/env bash
# Checks, under qemu-user on Debian x86-64, that other CPUs give the bits that this one gives.
# Usage: tools/emulate.sh nehalem | aarch64 [PYTEST ARGUMENTS ...]    after `pip install -e ".[dev]"`
# aarch64 needs g++-aarch64-linux-gnu, `dpkg --add-architecture arm64`, and 6 GB in EMULATE_HOME.
set -euo pipefail
cd "$(dirname "$0")/.."
cpu=$1 home=${EMULATE_HOME:-$PWD/build/emulate}
shift
mkdir -p "$home"
fingerprints="
import sys, torch_ext, tests.machine.test_capabilities as t
print(torch_ext.cpu_capability(), file=sys.stderr)
print(*t.fingerprints().items(), sep='\n')"
python -c "$fingerprints" >"$home/native.txt"

# A script stands for the interpreter, so that the processes which it starts are emulated too.
interpreter() {
  printf '#!/bin/sh\nexec %s "$@"\n' "$*" >"$home/python"
  chmod +x "$home/python"
}

fetch_aarch64() (
  mkdir -p "$home/debs" && cd "$home/debs"
  apt-get download {python3.11-minimal,libpython3.11-{minimal,stdlib,dev},zlib1g}:arm64 \
    lib{c6,expat1,ffi8,ssl3,stdc++6,gcc-s1,gomp1,bz2-1.0,lzma5,uuid1,sqlite3-0}:arm64
  for package in *.deb; do dpkg -x "$package" ../root; done
  install=(pip install --quiet --target ../site --python-version 3.11 --only-binary :all:
    --platform=manylinux{2014,_2_18,_2_25,_2_27,_2_28}_aarch64)
  "${install[@]}" --no-deps torch==2.13.0
  "${install[@]}" numpy scipy wrapt mpmath pytest pytest-xdist expecttest setuptools ninja sympy \
    typing_extensions filelock networkx jinja2 fsspec nvidia-{cudnn,cusparselt,nccl,nvshmem}-cu13 \
    'cuda-toolkit[cublas,cudart,cufft,cufile,cupti,curand,cusolver,cusparse,nvjitlink,nvrtc,nvtx]==13.0.3'

  # oneDNN reads the CPU's description as it loads, and crashes on an x86 one.
  mkdir -p ../root/proc
  for core in $(seq 0 $(($(nproc) - 1))); do
    printf 'processor\t: %s\nFeatures\t: fp asimd\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: 0xd0c\n\n' "$core"
    folder=../root/sys/devices/system/cpu/cpu$core
    mkdir -p "$folder"/{regs/identification,cache/index{0,1,2,3}}
    echo 0x414fd0c1 >"$folder/regs/identification/midr_el1"
    echo "0-$(($(nproc) - 1))" | tee "$folder"/cache/index{0,1,2,3}/shared_cpu_list >/dev/null
  done >../root/proc/cpuinfo
)

if [[ $cpu == nehalem ]]; then
  # NumPy's OpenBLAS misjudges the emulated CPU.
  interpreter env OPENBLAS_CORETYPE=Nehalem qemu-x86_64 -cpu Nehalem "$(command -v python)"
else
  [[ -d $home/site ]] || fetch_aarch64
  interpreter env PYTHONHOME="$home/root/usr" PYTHONPATH="$home/site" qemu-aarch64 -cpu neoverse-n1 \
    -L "$home/root" -0 "$home/python" "$home/root/usr/bin/python3.11"
  mkdir -p "$home/source"
  git ls-files | tar --create --files-from - | tar --extract --directory "$home/source"
  cd "$home/source"
  CXX=aarch64-linux-gnu-g++ CXXFLAGS="-idirafter $home/root/usr/include" \
    "$home/python" setup.py --quiet build_ext --inplace
fi

"$home/python" -c "$fingerprints" | diff "$home/native.txt" -
echo "$(wc -l <"$home/native.txt") fingerprints agree"
[[ $# == 0 ]] || "$home/python" -m pytest "$@"
