"""What the default run takes of each costly check. `pytest -m slow` takes the whole of it."""

import random
from dataclasses import dataclass

import pytest
import torch

BATCH_SIZE = 20  # a compiler's fixed cost is small by then, and some of its passes are quadratic


@dataclass(frozen=True)
class Share:
    """How much of its inputs a test judges: the value of the `share` fixture."""

    name: str

    def count(self, total, one_in=8):
        return total if self is WHOLE else -(-total // one_in)

    def among(self, items, one_in=8):
        """A seeded choice, in their order."""
        items = list(items)
        chosen = random.Random(len(items)).sample(range(len(items)), self.count(len(items), one_in))
        return [items[i] for i in sorted(chosen)]

    def of(self, tensors, one_in=8):
        """The same choice of elements from each."""
        chosen = torch.tensor(self.among(range(len(tensors[0])), one_in), dtype=torch.int64)
        return [t[chosen] for t in tensors]


SAMPLE, WHOLE = Share("sample"), Share("whole")


def slow(*values, id=None):
    return pytest.param(*values, marks=pytest.mark.slow, id=id)


def one_dtype_quick(specs):
    """Each spec with each of its dtypes, of which the default run takes one, chosen by its name."""
    cases = []
    for spec in specs:
        quick = random.Random(spec.name).choice(spec.dtypes)
        cases += [(spec, d) if d == quick else slow(spec, d) for d in spec.dtypes]
    return pytest.mark.parametrize(("spec", "dtype"), cases)


def signature(spec):
    """All that a compiler or a tracer can tell operators apart by, short of their names."""
    return *map(type, spec.arguments), *spec.keywords, spec.is_derivative, spec.inplace is None


def one_per_signature(specs):
    return list({signature(spec): spec for spec in specs}.values())


def each_spec(specs, quick):
    """Each of the specs, of which the default run takes those in `quick`."""
    names = {spec.name for spec in quick}
    return pytest.mark.parametrize("spec", [s if s.name in names else slow(s) for s in specs])


def public(specs):
    """One for each public function. Differentiating it runs its derivatives' operators too."""
    return [spec for spec in specs if spec.is_public and not spec.variant]


def batches(specs):
    """Of about equal sizes."""
    count = -(-len(specs) // BATCH_SIZE)
    return [specs[i * len(specs) // count : (i + 1) * len(specs) // count] for i in range(count)]


def span(batch):
    return f"{batch[0].name}..{batch[-1].name}"


def in_batches(specs, quick):
    """Lists of specs to compile together: those in `quick`, and in the slow run the others."""
    names = {spec.name for spec in quick}
    others = [spec for spec in specs if spec.name not in names]
    cases = [pytest.param(batch, id=f"quick-{n}") for n, batch in enumerate(batches(quick))]
    cases += [slow(batch, id=span(batch)) for batch in batches(others)]
    return pytest.mark.parametrize("specs", cases)
