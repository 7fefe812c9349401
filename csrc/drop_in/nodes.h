// ATen's own autograd nodes, with our derivative in place of their formula. Each is a subclass of
// the node that stock PyTorch would record, and saves the same things in the same order. So hooks,
// checkpoints and tools that walk the graph find no difference, and the formula stays at hand.
#pragma once

#include <map>

#include "dispatch/autograd.h"
#include "drop_in/gradient_layout.h"
#include "drop_in/routes.h"

namespace ext::drop_in {

// How the graph of a gradient, when one is created, keeps from saving more than ATen's would.
enum class HigherOrders {
  Ours,             // ATen's formula saves the gradient and the inputs, as our operator does
  OursOnCopies,     // it saves only temporaries, so a program may overwrite those
  Atens,            // it is piecewise constant, so it is quick, right, and saves next to nothing
  OursOnConstants,  // the same, but it loses a gradient at a tie
};

// What is particular to one of ATen's formulas.
struct Formula {
  HigherOrders higher_orders = HigherOrders::Ours;
  Follows follows = Follows::Gradient;
  // It raises for the first argument, and in forward mode.
  bool is_incomplete = false;
};

struct AtenNode : Formula {
  const char* name;
  const std::type_info* type;
  keys::Recording (*make)(const AtenNode&, const Overload&, Arguments);
};

// By ATen's overload. One that is absent shares the node of its functional form.
const std::map<std::string, AtenNode>& aten_nodes();

// Null where ATen has no derivative at all.
const AtenNode* aten_node_of(const Route& route);

// keys::differentiate, with ATen's graph. ndtr and log_sigmoid, its composites, have theirs too.
void differentiate(const Route& route, const AtenNode* node, const keys::Invocation& call);
void differentiate_ndtr(const keys::Invocation& call);
void differentiate_log_sigmoid(const keys::Invocation& call);

// Whether ATen's formula for the derivative of digamma is running on this thread.
bool is_in_digamma_formula();

}  // namespace ext::drop_in
