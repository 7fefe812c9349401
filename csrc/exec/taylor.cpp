#include "exec/taylor.h"

#include <ATen/ops/empty_like.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/where.h>

namespace ext::ops {
namespace {

// sum + factor a b
Tensor add_product(const Tensor& sum, const Tensor& a, const Tensor& b, double factor = 1) {
  if (!a.defined() || !b.defined()) {
    return sum;
  }
  return sum_of_terms(sum, factor == 1 ? a.mul(b) : a.mul(b).mul_(factor));
}

Tensor or_zero(const Tensor& c) {
  return c.defined() ? c : Taylor(0).point();
}

// The series whose coefficient k is next(k, the coefficients before it).
template <typename Next>
Taylor generate(int order, Next next) {
  Taylor::Coefficients c;
  for (int k = 0; k <= order; ++k) {
    c.push_back(next(k, c));
  }
  return {std::move(c), order};
}

}  // namespace

Taylor::Taylor(double constant) : Taylor(at::scalar_tensor(constant, at::kDouble)) {}

Taylor::Taylor(Coefficients coefficients, int order)
    : coefficients_(std::move(coefficients)), order_(order) {}

Taylor Taylor::variable(const Tensor& point, int order) {
  return {{point, order > 0 ? Taylor(1).point() : Tensor()}, order};
}

Tensor Taylor::derivative(int order) const {
  return or_zero(at(order)).mul(std::tgamma(order + 1));
}

Taylor Taylor::compose(const Coefficients& f) const {
  Taylor step = *this;
  step.coefficients_.front() = Tensor();
  Taylor sum(f[order_]);
  for (int k = order_ - 1; k >= 0; --k) {
    sum = fma(sum, step, Taylor(f[k]));
  }
  return sum;
}

Taylor operator+(const Taylor& a, const Taylor& b) {
  return generate(std::max(a.order_, b.order_),
                  [&](int k, const auto&) { return sum_of_terms(a.at(k), b.at(k)); });
}

Taylor operator*(const Taylor& a, const Taylor& b) {
  return generate(std::max(a.order_, b.order_), [&](int k, const auto&) {
    Tensor sum;
    for (int j = 0; j <= k; ++j) {
      sum = add_product(sum, a.at(j), b.at(k - j));
    }
    return sum;
  });
}

// From a = q b, term by term.
Taylor operator/(const Taylor& a, const Taylor& b) {
  return generate(std::max(a.order_, b.order_), [&](int k, const Taylor::Coefficients& q) {
    Tensor rest = a.at(k);
    for (int j = 0; j < k; ++j) {
      rest = add_product(rest, q[j], b.at(k - j), -1);
    }
    return rest.defined() ? rest.div(b.point()) : rest;
  });
}

// From x = r r.
Taylor sqrt(const Taylor& x) {
  return generate(x.order_, [&](int k, const Taylor::Coefficients& r) {
    Tensor rest = x.at(k);
    for (int j = 1; j < k; ++j) {
      rest = add_product(rest, r[j], r[k - j], -1);
    }
    return k == 0 ? rest.sqrt() : or_zero(rest).div(r[0].mul(2));
  });
}

Taylor select(const Mask& mask, const Taylor& a, const Taylor& b) {
  if (!any(mask)) {
    return b;  // with what is known at its point
  }
  return generate(std::max(a.order_, b.order_), [&](int k, const auto&) {
    const bool is_zero = !a.at(k).defined() && !b.at(k).defined();
    return is_zero ? Tensor() : at::where(mask.holds, or_zero(a.at(k)), or_zero(b.at(k)));
  });
}

Tensor in_blocks(const Tensor& x, c10::function_ref<Tensor(const Tensor&)> function) {
  constexpr int64_t kBlock = 8192;  // an operator's work on it outweighs the call
  if (!x.is_cpu() || x.numel() <= kBlock) {
    return function(x);
  }
  const Tensor flat = x.reshape(-1);
  const Tensor result = flat.new_empty(flat.sizes());
  for (int64_t begin = 0; begin < flat.numel(); begin += kBlock) {
    result.slice(0, begin, begin + kBlock).copy_(function(flat.slice(0, begin, begin + kBlock)));
  }
  const Tensor shaped = result.view(x.sizes());
  return x.is_contiguous() ? shaped : at::empty_like(x).copy_(shaped);
}

Taylor::Coefficients differentiated(const Taylor::Coefficients& f) {
  Taylor::Coefficients slope;
  for (int k = 1; k < std::ssize(f); ++k) {
    slope.push_back(f[k].defined() && k > 1 ? f[k].mul(k) : f[k]);
  }
  return slope;
}

}  // namespace ext::ops
