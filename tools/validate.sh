#!/usr/bin/env bash
# Builds against the installed torch, tests, and benchmarks: on the GPU if there is one.
# Usage: tools/validate.sh [PATTERN]    where PATTERN, such as clamp, picks operators by name.
# Offline, set PIP_NO_INDEX=1 and point PIP_FIND_LINKS at wheels of whatever is not installed.
set -euo pipefail
cd "$(dirname "$0")/.."
pattern=${1:-}
results=${RESULTS:-build/results}
mkdir -p "$results"

python -m pip install --quiet "setuptools>=77" ninja
python -m pip install --quiet --no-build-isolation --editable ".[test]"
device=$(python -c "import torch; print('cuda' if torch.cuda.is_available() else 'cpu')")
python -m pytest -q -k "$pattern" | tee "$results/tests.txt"

sizes=(16 100000)
[[ $device == cuda ]] && sizes+=(33554432)
python -m benchmarks --device "$device" --operators "*$pattern*" --sizes "${sizes[@]}" \
  --dtypes float32 bfloat16 --forms fresh --rounds 5 --json "$results/benchmarks.json" | tee "$results/benchmarks.txt"
