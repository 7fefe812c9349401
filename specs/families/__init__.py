"""The table of operator specs, a module per family. Each generic test and benchmark runs over it.

The exact values use mpmath, which torch depends on through SymPy.
"""

from specs.families import (
    activations,
    bessel,
    bessel_real_order,
    clamping,
    distributions,
    elementary,
    error_function,
    gamma,
    higher_orders,
    integrals,
    polynomials,
    ranges,
)

FAMILIES = (
    clamping,
    ranges,
    activations,
    elementary,
    error_function,
    gamma,
    bessel,
    polynomials,
    distributions,
    bessel_real_order,
    integrals,
    higher_orders,
)
SPECS = [spec for family in FAMILIES for spec in family.SPECS]
SPECS += higher_orders.double_backward(SPECS)
SPEC_BY_NAME = {spec.name: spec for spec in SPECS}
