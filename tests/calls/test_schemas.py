"""The schemas are public: saved torch.export programs hold them."""

import io
import json
import lzma
from pathlib import Path

import pytest
import torch
from expecttest import ACCEPT

from specs.families import FAMILY_OF, SPECS, SPECS_BY_FAMILY
from tests.support import calls
from torch_ext._table import OVERLOADS

SNAPSHOTS = Path(__file__).with_name("schemas")
IN_ATEN = [spec for spec in SPECS if not spec.variant and spec.aten is not None]


def schemas(packet):
    return {name: getattr(packet, name)._schema for name in packet.overloads()}


def signature(schema):
    return str(schema).partition("(")[2]


@pytest.mark.parametrize("spec", IN_ATEN)
@pytest.mark.parametrize("suffix", ["", "_"])
def test_overloads_are_atens(spec, suffix):
    def signatures(namespace, packet):
        name = packet.__name__ + suffix
        found = schemas(getattr(namespace, name)) if hasattr(namespace, name) else {}
        # TorchScript adds overloads on plain numbers, which the dispatcher does not have.
        # `where` of one argument, which returns a list, is `nonzero` by another name.
        return {k: signature(s) for k, s in found.items() if str(s.returns[0].type) == "Tensor"}

    ours, aten = signatures(torch.ops.ext, spec.ours), signatures(torch.ops.aten, spec.aten)
    if not spec.aten_has_out:
        ours = {name: text for name, text in ours.items() if f"{spec.out_argument})" not in text}
    assert ours == aten


def family_of(overload):
    return FAMILY_OF[overload.name.removesuffix("_").removesuffix("_gradients")]


@pytest.mark.parametrize("family", SPECS_BY_FAMILY)
def test_schemas_are_unchanged(family):
    """After adding an operator, run this with EXPECTTEST_ACCEPT=1."""
    text = "".join(sorted(f"{o.op._schema}\n" for o in OVERLOADS if family_of(o) == family))
    snapshot = SNAPSHOTS / f"{family}.txt"
    if ACCEPT:
        snapshot.write_text(text)
    assert text == snapshot.read_text()


def test_the_specs_reach_every_overload():
    """The generic tests run over the specs, so this keeps any operator from skipping them.

    Operators with several outputs are all in test_several_outputs.py.
    """
    reached = {call.op for spec in SPECS for call in calls(spec, torch.float32, "cpu")}
    assert reached == {overload.op for overload in OVERLOADS if overload.outputs == 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("stored/*.pt2.xz")), ids=lambda p: p.name
)
def test_a_program_saved_by_a_release_opens_and_runs(path):
    """Each calls every overload of its day, and is named after the commit."""
    extra = {"results.json": ""}
    program = torch.export.load(io.BytesIO(lzma.decompress(path.read_bytes())), extra_files=extra)
    expected = torch.tensor(json.loads(extra["results.json"]))
    assert sum("ext." in str(node.target) for node in program.graph.nodes) >= 489
    torch.testing.assert_close(program.module()(torch.zeros(())), expected, equal_nan=True)
