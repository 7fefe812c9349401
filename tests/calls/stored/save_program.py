"""Saves a torch.export program that calls every overload, with what it returned.

Run at a release, as `python -m tests.calls.stored.save_program NAME.pt2`.
Keep the file here, compressed with xz.
"""

import json
import sys

import torch

from specs.families import SPECS
from tests.support import calls


class EveryOverload(torch.nn.Module):
    def __init__(self):
        super().__init__()
        samples = [call for spec in SPECS for call in calls(spec, torch.float32, "cpu", size=2)]
        self.calls = list({call.op: call for call in samples}.values())
        # Each tensor is a slice of one buffer, which keeps the file small.
        tensors = [
            a for c in self.calls for a in (*c.args, *c.kwargs.values()) if torch.is_tensor(a)
        ]
        self.register_buffer("values", torch.cat([t.flatten() for t in tensors]))

    def forward(self, zero):
        used = 0

        def fresh(a):
            nonlocal used
            if not torch.is_tensor(a):
                return a
            used += a.numel()
            return self.values[used - a.numel() : used].view(a.shape) + zero

        results = [
            call.op(*[fresh(a) for a in call.args], **{k: fresh(a) for k, a in call.kwargs.items()})
            for call in self.calls
        ]
        return torch.cat([result.flatten() for result in results])


if __name__ == "__main__":
    torch.manual_seed(0)
    module, zero = EveryOverload(), torch.zeros(())
    program = torch.export.export(module, (zero,))
    for node in program.graph.nodes:  # these name the machine's paths
        node.meta.pop("stack_trace", None)
    results = json.dumps(module(zero).tolist())
    torch.export.save(program, sys.argv[1], extra_files={"results.json": results})
