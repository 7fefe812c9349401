// The differences in the C++ interface of the torch versions that we build against.
#pragma once

#include <c10/util/intrusive_ptr.h>

#include <memory>
#include <type_traits>

namespace ext::compat {

// Autograd nodes moved from shared_ptr to intrusive_ptr.
template <typename Node, typename... Arguments>
auto make_node(Arguments&&... arguments) {
  using Pointer = decltype(std::declval<Node&>().getptr());
  if constexpr (requires { typename Pointer::weak_type; }) {
    return std::shared_ptr<Node>(new Node(std::forward<Arguments>(arguments)...),
                                 [](Node* node) { deleteNode(node); });
  } else {
    return c10::make_intrusive<Node>(std::forward<Arguments>(arguments)...);
  }
}

// Named tensors were removed.
template <typename Tensor>
bool has_names(const Tensor& tensor) {
  if constexpr (requires { tensor.has_names(); }) {
    return tensor.has_names();
  } else {
    return false;
  }
}

}  // namespace ext::compat
