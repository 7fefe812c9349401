"""The digits of 1 / pi, for reducing huge angles."""

import mpmath as mp

from ..fit import DIGITS

# Enough to leave twice the working precision after the largest finite number's exponent.
COUNTS = {"float": 8, "double": 22}


class InversePi:
    def source(self) -> str:
        return "".join(self._function(precision) for precision in COUNTS)

    def _function(self, precision: str) -> str:
        bits, count = DIGITS[precision], COUNTS[precision]
        with mp.workprec(bits * (count + 1)):
            whole = int(mp.ldexp(1 / mp.pi, bits * count))
        digits = [whole >> (bits * i) & (2**bits - 1) for i in reversed(range(count))]
        return f"""
// Calls visit(digit) for the first {count} digits of 1 / pi in base 2^{bits}.
template <typename Visit>
EXT_INLINE void for_inverse_pi_digits({precision}, Visit visit) {{
  const {precision} digits[] = {{{", ".join(map(hex, digits))}}};
  EXT_KEEP_LOOP
  for (int i = 0; i < {count}; ++i) {{
    visit(digits[i]);
  }}
}}
"""


FITS = [InversePi()]
