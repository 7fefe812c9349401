"""The drop-in mode and the rest of the process: threads, forks, other libraries, the command."""

import pytest

from tests.support import ROOT, run_python


def test_switching_while_threads_compute():
    """The first time too, and without a warning."""
    code = """
import threading, torch, torch_ext
x, done, seen = torch.full((64,), 90.0, requires_grad=True), threading.Event(), set()
def work():
    while not done.is_set():
        result = torch.i0(x) + torch.special.ndtr(x).clamp_(0, 1)
        result.sum().backward()
        seen.add(result.isfinite().sum().item())
threads = [threading.Thread(target=work) for _ in range(4)]
for thread in threads:
    thread.start()
while not seen:
    pass
while len(seen) < 2:
    for _ in range(300):
        with torch_ext.enabled():
            torch.ones(1000).sum()
done.set()
for thread in threads:
    thread.join()
print(sorted(seen))
"""
    process = run_python("-W", "error", "-c", code)
    assert (process.stdout, process.stderr) == ("[0, 64]\n", "")


def test_a_forked_child_does_not_hang():
    """After our kernels have started the pool, and while other threads switch."""
    code = """
import os, signal, threading, torch, torch_ext
torch.set_num_threads(2)
x, done = torch.rand(3000), threading.Event()
def switch():
    while not done.is_set():
        with torch_ext.enabled():
            pass
torch_ext.enable()
thread = threading.Thread(target=switch)
thread.start()
statuses = set()
for _ in range(20):
    expected = torch.igamma(x, x)
    if os.fork() == 0:
        signal.alarm(20)
        with torch_ext.enabled():
            right = torch.igamma(x, x).equal(expected) and torch.ones(10**6).sum() == 10**6
        os._exit(not right)
    statuses.add(os.wait()[1])
done.set()
print(statuses, torch.get_num_threads())
"""
    assert run_python("-c", code).stdout == "{0} 2\n"


def test_other_libraries_overrides_come_first():
    """Whether they are older than ours or newer, and until they are removed."""
    code = """
import torch, torch_ext
x = torch.tensor([-float("inf")], requires_grad=True)
def override(name, key):
    library = torch.library.Library("aten", "IMPL")
    library.impl(name, lambda t: torch.full_like(t, 7), key)
    return library
def show():
    print(torch._C._nn.silu(x).item(), torch._C._nn.silu(x.detach()).item())

library = override("silu", "CPU")
with torch_ext.enabled():
    show()
library._destroy()
show()
torch_ext.enable()
for key in ("CPU", "AutogradCPU", "Autograd"):
    show()
    library = override("silu", key)
    show()
    library._destroy()
"""
    theirs, atens, ours = "7.0 7.0", "nan nan", "-0.0 -0.0"
    assert run_python("-c", code).stdout.splitlines() == [theirs, atens, *[ours, theirs] * 3]


@pytest.mark.slow
def test_a_checkpoint_from_before_the_import():
    code = """
import torch, torch.utils.checkpoint
x = torch.tensor([0.5], requires_grad=True)
function = lambda t: (torch.special.bessel_j0(t) * t).sin() * t
expected = torch.autograd.grad(function(x), x)
result = torch.utils.checkpoint.checkpoint(function, x, use_reentrant=False)
import torch_ext
torch_ext.enable()
torch.testing.assert_close(torch.autograd.grad(result, x), expected)
"""
    run_python("-c", code)


PROGRAM = """
import atexit, os, pickle, sys
print(sorted(globals()), __file__, __spec__ and __spec__.name, sys.argv, sys.path, sys.flags)
print(sorted(os.environ.items()), sys.modules["sitecustomize"].MINE)
os.environ["OMP_NUM_THREADS"] = "1"
import torch
class Own: pass
atexit.register(lambda: print(type(pickle.loads(pickle.dumps(Own())))))
print(torch.get_num_threads())
print(torch.i0(torch.tensor(90.0)).isfinite().item())
1 / 0
"""


@pytest.mark.slow
@pytest.mark.parametrize("as_module", [False, True])
def test_the_command_behaves_as_python_does(as_module, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "sitecustomize.py").write_text("MINE = 1")
    program = [*(["-m", "program"] if as_module else [tmp_path / "program.py"]), "--", "--report"]
    python, ours = (
        run_python("-O", *command, *program, check=False, PYTHONPATH=f"{tmp_path}:{ROOT}")
        for command in ([], ["-m", "torch_ext", "run"])
    )
    assert (ours.returncode, ours.stderr) == (python.returncode, python.stderr)
    assert "\n1\nFalse\n<class" in python.stdout
    assert ours.stdout == python.stdout.replace("\nFalse\n", "\nTrue\n")


def test_the_commands_options(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import torch_ext, torch; torch.i0(torch.ones(1)).exp().log(); exit(3)")
    options = ["--report", "--operators", "i0,log"]
    process = run_python(
        "-m", "torch_ext", "run", *options, script, check=False, PYTHONPATH=str(ROOT)
    )
    assert process.returncode == 3
    assert sorted(process.stderr.split()[-4:]) == ["1", "1", "i0", "log"]

    process = run_python("-m", "torch_ext", "run", "--operators", "betainc", script, check=False)
    assert process.returncode == 2 and "cannot be rerouted" in process.stderr
