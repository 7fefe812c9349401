// Truncated Taylor series whose coefficients are float64 tensors. Given one in place of a lane, the
// formula of a curvature yields a derivative of any order.
#pragma once

#include <map>
#include <memory>
#include <typeindex>

#include "exec/pointwise.h"
#include "kernel/curvature.h"

namespace ext::ops {

// Stock PyTorch's graphs grow exponentially with the order, and run out of memory before this one.
constexpr int kMaxDerivativeOrder = 32;

// The result of comparing two series at their point.
struct Mask {
  Tensor holds;

  friend Mask operator!(const Mask& a) { return {a.holds.logical_not()}; }
  friend Mask operator&&(const Mask& a, const Mask& b) { return {a.holds.logical_and(b.holds)}; }
  friend Mask operator||(const Mask& a, const Mask& b) { return {a.holds.logical_or(b.holds)}; }
  friend bool any(const Mask& a) { return a.holds.any().item<bool>(); }
};

class Taylor {
 public:
  // An undefined coefficient, like one past the end, is a zero that no infinity turns into NaN.
  using Coefficients = std::vector<Tensor>;

  explicit Taylor(double constant);
  explicit Taylor(const Tensor& constant) : Taylor({constant}, 0) {}
  Taylor(Coefficients coefficients, int order);

  // point + h
  static Taylor variable(const Tensor& point, int order);

  const Tensor& point() const { return coefficients_.front(); }
  Tensor derivative(int order) const;

  // f(*this), from the coefficients of f at the point.
  Taylor compose(const Coefficients& f) const;

  // The coefficients of a function at the point, at least up to this order. They follow from its
  // curvature, unless derivative_kernel(Function(), k) is a functor for each order k from 2 on.
  template <typename Function>
  Coefficients expand(int order) const;

  friend int order_of(const Taylor& x) { return x.order_; }
  friend Taylor operator-(const Taylor& a) { return a * Taylor(-1); }
  friend Taylor operator+(const Taylor& a, const Taylor& b);
  friend Taylor operator-(const Taylor& a, const Taylor& b) { return a + -b; }
  friend Taylor operator*(const Taylor& a, const Taylor& b);
  friend Taylor operator/(const Taylor& a, const Taylor& b);
  friend Taylor fma(const Taylor& a, const Taylor& b, const Taylor& c) { return a * b + c; }
  friend Taylor sqrt(const Taylor& x);

  friend Mask operator==(const Taylor& a, const Taylor& b) { return {a.point().eq(b.point())}; }
  friend Mask operator<(const Taylor& a, const Taylor& b) { return {a.point().lt(b.point())}; }
  friend Mask operator<=(const Taylor& a, const Taylor& b) { return {a.point().le(b.point())}; }
  friend Mask operator>(const Taylor& a, const Taylor& b) { return b < a; }
  friend Mask operator>=(const Taylor& a, const Taylor& b) { return b <= a; }

  friend Taylor select(const Mask& mask, const Taylor& a, const Taylor& b);
  friend Taylor abs(const Taylor& x) { return select(x < Taylor(0), -x, x); }
  friend Taylor at_most(const Taylor& x, const Taylor& high) { return select(x > high, high, x); }
  friend Taylor clamp(const Taylor& x, const Taylor& low, const Taylor& high) {
    return at_most(select(x < low, low, x), high);
  }

 private:
  // A curvature names its own function's value and slope. Were these not kept for each point, the
  // work would grow exponentially with the order.
  using Expansions = std::map<std::type_index, Coefficients>;

  Tensor at(int k) const { return k < std::ssize(coefficients_) ? coefficients_[k] : Tensor(); }

  Coefficients coefficients_;
  int order_;
  std::shared_ptr<Expansions> expansions_ = std::make_shared<Expansions>();
};

template <typename Function>
Taylor::Coefficients Taylor::expand(int order) const {
  Coefficients& known = (*expansions_)[typeid(Function)];
  known.resize(std::max<size_t>(known.size(), 2));
  if (!known[0].defined()) {
    known[0] = evaluate(typename Unary<Function>::template Value<double>(), {point()});
  }
  if (order >= 1 && !known[1].defined()) {
    known[1] = evaluate(typename Unary<Function>::template Backward<double>(),
                        {Taylor(1).point(), point()});
  }
  if constexpr (requires { derivative_kernel(Function(), 2); }) {
    for (int k = known.size(); k <= order; ++k) {
      known.push_back(
          evaluate(derivative_kernel(Function(), k), {point()}).div_(std::tgamma(k + 1)));
    }
  } else if (order >= std::ssize(known)) {
    Taylor x = variable(point(), order - 2);
    x.expansions_ = expansions_;
    const Taylor curvature = Function::curvature(x);
    for (int k = known.size(); k <= order; ++k) {
      const Tensor c = curvature.at(k - 2);
      known.push_back(c.defined() ? c.div(k * (k - 1)) : c);
    }
  }
  return known;
}

// function(x), a block at a time, so that the many temporaries of a series stay in the cache.
Tensor in_blocks(const Tensor& x, c10::function_ref<Tensor(const Tensor&)> function);

// The coefficients of f' from those of f.
Taylor::Coefficients differentiated(const Taylor::Coefficients& f);

template <typename Function>
Taylor value_of(const Taylor& x) {
  return x.compose(x.expand<Function>(order_of(x)));
}

template <typename Function>
Taylor slope_of(const Taylor& x) {
  return x.compose(differentiated(x.expand<Function>(order_of(x) + 1)));
}

}  // namespace ext::ops
