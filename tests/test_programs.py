"""The commands that the manual gives."""

import json
import re

import pytest
import torch

import torch_ext
from benchmarks.workloads import TARGETS
from tests.sampling import slow
from tests.support import ROOT, run_python


def test_the_main_report():
    lines = run_python("-m", "torch_ext").stdout.splitlines()
    assert any(line.startswith("kernels") for line in lines)
    (i0_row,) = (line.split() for line in lines if line.startswith("i0"))
    assert float(i0_row[4]) <= 3


@pytest.mark.slow
def test_benchmarks(tmp_path, device):
    report, plot = tmp_path / "report.json", tmp_path / "plot.png"
    options = f"--preset classic --operators clamp_m* --dtypes int16 --rounds 1 --device {device}"
    printed = run_python("-m", "benchmarks", *options.split(), "--json", report, "--plot", plot)
    cases = [result["case"] for result in json.loads(report.read_text())["results"]]
    assert len(cases) == 4 and all(case in printed.stdout for case in cases)
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="a recorded page names its commit")
def test_a_recorded_page_names_its_command(tmp_path):
    page = tmp_path / "page.md"
    options = f"--preset in_cache --operators erf --dtypes float32 --rounds 1 --record {page}"
    run_python("-m", "benchmarks", *options.split())
    text = page.read_text()
    assert f"`python -m benchmarks {options}`" in text and torch.__version__ in text
    assert "| `erf`" in text and page.with_suffix(".png").exists()


@pytest.mark.slow
def test_benchmarks_where_aten_has_no_16_bit_kernel():
    options = "--preset small --operators erfcx --dtypes bfloat16 --rounds 1"
    assert "erfcx bfloat16 16 out" in run_python("-m", "benchmarks", *options.split()).stdout


@pytest.mark.slow
def test_the_survey():
    options = "--cells 12 --log2-sizes 0 8 --operators i0 xlogy --threads 1"
    printed = run_python("-m", "benchmarks.survey", *options.split()).stdout
    assert re.search(r"\d+ cells, geometric mean", printed)


@pytest.mark.parametrize("workload", TARGETS)
def test_a_workload_gives_the_same_results_in_the_drop_in_mode(workload):
    step = workload()
    expected = step()
    with torch_ext.enabled():
        torch.testing.assert_close(step(), expected, rtol=1e-3, atol=2e-3)


@pytest.mark.slow
def test_the_sweep():
    printed = run_python("-m", "tools.sweep", "i0", "--stride", "65537").stdout
    assert 1 < float(printed.split("|")[-4]) <= 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "truth"), [("matern", 1.5), ("von_mises_fisher", 200), ("student_copula", 4)]
)
def test_the_fits_find_the_truth(name, truth):
    estimate = re.search(
        r"= ([\d.]+)", run_python(f"examples/{name}.py", PYTHONPATH=str(ROOT)).stdout
    )[1]
    assert float(estimate) == pytest.approx(truth, rel=0.15)


USER_PAGES = ("tutorial", "operators", "beyond-aten", "drop-in", "pytorch")


@pytest.mark.parametrize("page", ["README.md", *(slow(f"docs/{name}.md") for name in USER_PAGES)])
def test_the_examples(page):
    first, *rest = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    run_python("-c", "\n".join([first, *rest]))
