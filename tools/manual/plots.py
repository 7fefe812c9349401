"""A function's graph, over the range of arguments that its spec calls usual."""

import io
import re
from itertools import cycle, islice

import matplotlib
import torch
from matplotlib.figure import Figure
from torch import Tensor

from specs.bounds import EXACT
from specs.spec import Spec, Uniform
from tools.manual.families import Function

POINTS = 300
# Where in its range a parameter stands, for each curve.
SHARES = (0.1, 0.25, 0.5)
# A positive function whose peak is this many times its median gets a logarithmic axis.
STEEP = 200


def is_worth_plotting(spec: Spec) -> bool:
    """The ranges and the clamps are straight lines, and a row or a loss has no graph."""
    return spec.is_pointwise and spec.is_regular and spec.bound != EXACT


def argument_names(function: Function) -> list[str]:
    """Those of the formula, which are the ones that the page uses, and then the signature's."""
    head = re.match(r"\w+\(([\w, ]+)\) =", function.sections["Formula"])
    names = head[1].split(", ") if head else []
    rest = list(function.signature.parameters)[len(names) :]
    return names + ["x" if name == "input" else name for name in rest]


def swept_tensor(spec: Spec, ranges: list[Uniform]) -> int:
    """The last tensor in which the function has a slope. In a degree it has none."""
    point = [torch.tensor(r.low + 0.3 * (r.high - r.low), requires_grad=True) for r in ranges]
    slopes = torch.autograd.grad(spec.call(spec.ours, *point), point, materialize_grads=True)
    return max((i for i, slope in enumerate(slopes) if slope != 0), default=0)


def parameter_value(usual: Uniform, share: float) -> float:
    value = usual.low + share * (usual.high - usual.low)
    return round(value) if usual.high - usual.low > 5 else round(value, 2)  # a degree is whole


def curves(function: Function) -> tuple[str, Tensor, dict[str, Tensor]]:
    """The name and the values of the swept argument, and each curve by its parameters."""
    spec, names = function.specs[0], argument_names(function)
    ranges = [argument for argument in spec.arguments if isinstance(argument, Uniform)]
    swept = swept_tensor(spec, ranges)
    x = torch.linspace(ranges[swept].low, ranges[swept].high, POINTS, dtype=torch.float64)
    result = {}
    for curve in range(len(SHARES)):
        # Each parameter starts at another share, so that two shapes differ.
        shares = islice(cycle(SHARES), curve, None)
        values = [
            x if i == swept else parameter_value(usual, next(shares))
            for i, usual in enumerate(ranges)
        ]
        arguments = dict(zip(names, spec.bind(*values), strict=False))
        label = ", ".join(f"{name} = {a:g}" for name, a in arguments.items() if a is not x)
        result[label] = spec.call(spec.ours, *(torch.as_tensor(v, dtype=x.dtype) for v in values))
    return next(name for name, a in arguments.items() if a is x), x, result


def plot(function: Function) -> str:
    """As SVG."""
    name, x, ys = curves(function)
    figure = Figure(figsize=(5.5, 2.4))
    figure.subplots_adjust(left=0.12, right=0.97, bottom=0.19, top=0.93)
    axes = figure.subplots()
    for label, y in ys.items():
        axes.plot(x, y, label=label)
    values = torch.cat(list(ys.values()))
    if values.min() > 0 and values.max() > STEEP * values.median():
        axes.set_yscale("log")
    else:  # leave out the spike of a pole
        low, high = values.quantile(values.new_tensor([0.05, 0.95])).tolist()
        bottom, top = axes.get_ylim()
        axes.set_ylim(max(bottom, 2 * low - high), min(top, 2 * high - low))
    axes.set_xlabel(name)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    if any(ys):
        axes.legend(fontsize="small")
    svg = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    return svg.getvalue()
