// ATen's own autograd nodes, with our derivative in place of their formula. Each is a subclass of
// the node that stock PyTorch would record, and saves the same things in the same order. So hooks,
// checkpoints and tools that walk the graph find no difference, and the formula stays at hand.
#pragma once

#include <map>

#include "dispatch/autograd.h"
#include "drop_in/routes.h"

namespace ext::drop_in {

// Our subclass of one of ATen's nodes.
struct NodeClass {
  const std::type_info* type;
  dispatch::Recording (*make)(const Overload&, Arguments);
  // Of ATen's class, so ours counts too.
  bool (*is_instance)(const dispatch::Node*);
};

// Each that a definition names, by the name of ATen's class.
const std::map<std::string_view, NodeClass>& node_classes();

inline const NodeClass& node_class(const char* name) {
  return node_classes().at(name);
}

// Whether this thread is computing the gradients of such a node.
bool is_running(const NodeClass& node);

// dispatch::differentiate, with ATen's graph. `node` is null where ATen records none of its own.
void differentiate(const Route& route, const NodeClass* node, const dispatch::BoxedCall& boxed);

}  // namespace ext::drop_in
