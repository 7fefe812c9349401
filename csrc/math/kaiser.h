// Kaiser's window.
#pragma once

#include "math/bessel_i.h"

namespace ext::math::inline EXT_TARGET {

// I0(beta sqrt(s)) / I0(beta) with s = 4 i (span - i) / span^2, for i in [0, span], in double. For
// a moderate beta it is I0's series, and otherwise a quotient of the scaled functions.
class KaiserWindow {
 public:
  // `tolerance` is the relative size below which a term of the series is dropped.
  KaiserWindow(double span, double beta, double tolerance) : span_(span), beta_(abs(beta)) {
    if (!(beta_ <= kSeriesUpTo)) {
      return;
    }
    double term = 1;
    double sum = 0;
    for (; term > tolerance * sum; ++terms_) {
      coefficients_[terms_] = term;
      sum += term;
      term *= beta * beta / (4.0 * (terms_ + 1) * (terms_ + 1));
    }
    for (int k = 0; k < terms_; ++k) {
      coefficients_[k] /= sum;
    }
  }

  template <typename V>
  EXT_INLINE V operator()(V i) const {
    const V s = i * (V(span_) - i) * V(4 / (span_ * span_));
    const V offset = fma(i, V(2), V(-span_));
    V result(0);
    // I0's series is a polynomial in s, with no root or quotient to compute.
    for (int k = terms_ - 1; k >= 0; --k) {
      result = fma(result, s, V(coefficients_[k]));
    }
    if (terms_ == 0) {  // I0(beta) may overflow; sqrt(s) - 1 = -(1 - s) / (1 + sqrt(s))
      const V root = sqrt(s);
      const V beta(at_most(beta_, 1e300));  // finite, so that its product with 0 is 0
      const V decay = offset * offset * V(-1 / (span_ * span_)) * beta / (V(1) + root);
      result = exp_parts(decay).times(scaled_bessel_i<0>(beta * root) / scaled_bessel_i<0>(beta));
    }
    return isnan(beta_) ? result : select(offset == V(0), V(1), result);
  }

 private:
  // The series grows longer with beta. Here it takes 53 terms in double, which the array holds.
  static constexpr double kSeriesUpTo = 40;

  double span_;
  double beta_;
  int terms_ = 0;
  double coefficients_[56];
};

}  // namespace ext::math::inline EXT_TARGET
