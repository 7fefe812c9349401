#include "drop_in/routes.h"

#include <set>

#include "ops/elus/kernels.h"
#include "twins.h"

namespace ext::drop_in {
namespace {

// ATen's derivatives that programs rely on. The first five save only the result, so the input may
// be overwritten. The others are finite outside the domain, where ours are NaN.
const std::set<std::string_view> kKeptDerivatives = {"exp", "exp2",  "expm1", "sigmoid", "tanh",
                                                     "log", "log1p", "xlogy", "xlog1py"};

struct Table {
  std::vector<Route> routes;
  std::vector<std::string> names;
  size_t elu, selu;

  size_t index_of(const std::string& name) {
    const size_t index = std::ranges::find(names, name) - names.begin();
    if (index == names.size()) {
      names.push_back(name);
    }
    return index;
  }

  void add(const Overload& overload, const c10::OperatorHandle& aten) {
    std::string name = overload.functional.name.substr(std::strlen("ext::"));
    const size_t suffix = name.rfind("_backward");
    const bool is_backward = suffix != name.npos;
    name = name.substr(0, suffix);
    const bool is_factory = overload.row->is_factory();
    // ATen's other forms of a range allocate, and then call the one that it has a kernel for.
    const bool is_range = is_factory && name != "kaiser_window";
    const bool is_forwarded =
        name == "selu" || (is_range && !aten.hasKernelForDispatchKey(c10::DispatchKey::CPU));
    routes.push_back({.aten = aten,
                      .overload = overload,
                      .operator_index = index_of(name),
                      .differentiates = overload.form != Form::Out && !is_factory && !is_backward &&
                                        !kKeptDerivatives.contains(name),
                      .is_forwarded = is_forwarded});
  }

  Table() {
    for (const Overload& overload : overloads()) {
      for (const c10::OperatorHandle& aten : twins_of(overload)) {
        add(overload, aten);
      }
    }
    elu = index_of("elu");
    selu = index_of("selu");
  }
};

const Table& table() {
  static const Table& table = *new Table;  // outlives any call at exit
  return table;
}

}  // namespace

const std::vector<Route>& routes() {
  return table().routes;
}

const std::vector<std::string>& operator_names() {
  return table().names;
}

size_t operator_of(const Route& route, Arguments arguments) {
  const auto holds = [&](size_t i, double value) {
    const c10::IValue& a = arguments[i];
    return a.isDouble() ? a.toDouble() == value : a.isInt() && a.toInt() == value;
  };
  const bool is_selu = route.operator_index == table().elu && holds(1, ops::elus::kSeluAlpha) &&
                       holds(2, ops::elus::kSeluScale) && holds(3, 1);
  return is_selu ? table().selu : route.operator_index;
}

}  // namespace ext::drop_in
