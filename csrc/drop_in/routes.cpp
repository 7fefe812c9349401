#include "drop_in/routes.h"

#include <set>

#include "compat.h"
#include "twins.h"

namespace ext::drop_in {
namespace {

using c10::DispatchKey;

// ATen's derivatives that programs rely on. The first five save only the result, so the input may
// be overwritten. The others are finite outside the domain, so that `where` can mask them.
const std::set<std::string_view> kKeptDerivatives = {"exp", "exp2",  "expm1", "sigmoid", "tanh",
                                                     "log", "log1p", "xlogy", "xlog1py"};

std::string user_name(std::string name) {
  for (const std::string_view suffix : {"_", "_backward"}) {
    name.resize(name.size() - (name.ends_with(suffix) ? suffix.size() : 0));
  }
  return name;
}

// Plain, dense and real. Subclasses that intercept calls may know only ATen's operators.
bool is_ordinary(const Tensor& tensor, c10::DeviceType device) {
  constexpr c10::DispatchKeySet kForeign({DispatchKey::Python, DispatchKey::ZeroTensor});
  const bool placed = tensor.device().type() == device || (tensor.is_cpu() && tensor.dim() == 0);
  return !tensor.key_set().has_any(kForeign) && tensor.layout() == at::kStrided && placed &&
         !tensor.is_nested() && !tensor.is_quantized() && !tensor.is_complex() &&
         !compat::has_names(tensor);
}

// ATen counts the terms of an int64 range from truncated arguments, and may overflow on huge ones.
bool has_atens_length(Arguments arguments) {
  const bool is_int64 = arguments.back().toTensor().scalar_type() == at::kLong;
  return std::ranges::all_of(arguments.slice(0, arguments.size() - 1), [&](const c10::IValue& a) {
    const bool is_real = a.isDouble() || a.isInt();
    return is_real && (a.isDouble() ? !is_int64 : std::abs(a.toScalar().toDouble()) < 0x1p52);
  });
}

}  // namespace

const std::vector<Route>& routes() {
  static const auto all = [] {
    std::vector<Route> result;
    for (const Overload& overload : overloads()) {
      const std::string name = user_name(overload.unqualified_name());
      // ATen's other forms of a range allocate, and then call the one that it has a kernel for.
      const bool is_range = overload.row->is_factory() && name != "kaiser_window";
      for (const c10::OperatorHandle& aten : twins_of(overload)) {
        if (is_range && !aten.hasKernelForDispatchKey(DispatchKey::CPU)) {
          continue;
        }
        result.push_back(
            {.aten = aten,
             .ours = *c10::Dispatcher::singleton().findSchema(overload.schema.operator_name()),
             .overload = overload,
             .name = name,
             .differentiates = overload.form != Form::Out && !kKeptDerivatives.contains(name),
             .is_composite = aten.hasKernelForDispatchKey(DispatchKey::CompositeImplicitAutograd)});
      }
    }
    return result;
  }();
  return all;
}

bool accepts(const Route& route, Arguments arguments, c10::DeviceType device) {
  const auto is_foreign = [&](const c10::IValue& argument) {
    return is_tensor(argument) && !is_ordinary(argument.toTensor(), device);
  };
  if (std::ranges::any_of(arguments, is_foreign)) {
    return false;
  }
  return route.name != "arange" || has_atens_length(arguments);
}

}  // namespace ext::drop_in
