// The errors by which an operator turns down its arguments. They are raised before anything is
// written, so the drop-in mode can hand the call to ATen. It catches no other error.
#pragma once

#include <c10/util/Exception.h>

namespace ext {

struct Refusal {};

// Python sees the exception type that Error has.
template <typename Error>
struct Refused : Error, Refusal {
  using Error::Error;
};

}  // namespace ext

#define EXT_REFUSE_UNLESS(Error, condition, ...)                          \
  if (C10_UNLIKELY(!(condition))) {                                       \
    throw ::ext::Refused<Error>({__func__, __FILE__, uint32_t{__LINE__}}, \
                                ::c10::str(__VA_ARGS__));                 \
  }

// As TORCH_CHECK and TORCH_CHECK_NOT_IMPLEMENTED.
#define EXT_CHECK(...) EXT_REFUSE_UNLESS(::c10::Error, __VA_ARGS__)
#define EXT_CHECK_SUPPORTED(...) EXT_REFUSE_UNLESS(::c10::NotImplementedError, __VA_ARGS__)
