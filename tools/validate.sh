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
if python -c "import torch; exit(not torch.cuda.is_available())"; then
  tests=(-k "cuda${pattern:+ and $pattern}" --maxprocesses 16 --dist worksteal)
  cases=(--device cuda --preset gpu)
else
  tests=(-k "$pattern")
  cases=(--sizes 16 100000 --dtypes float32 bfloat16 --forms fresh)
fi
python -m pytest -q -m "" "${tests[@]}" | tee "$results/tests.txt"
python -m benchmarks "${cases[@]}" --operators "*$pattern*" --rounds 5 \
  --json "$results/benchmarks.json" | tee "$results/benchmarks.txt"
