// The part of an autograd node that computes gradients from an operator's definition. Our own node
// has one, and so have ATen's nodes in the drop-in mode.
#pragma once

#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/saved_variable.h>

#include "registry/overload.h"

namespace ext::dispatch {

using torch::autograd::Node;
using torch::autograd::SavedVariable;
using torch::autograd::variable_list;
using torch::dynamo::autograd::CompiledNodeArgs;
using torch::dynamo::autograd::SwapSavedVariables;
using NodePointer = decltype(std::declval<Node&>().getptr());

// Most calls' arguments fit without an allocation.
using ArgumentList = c10::SmallVector<c10::IValue, 4>;

// The operator's derivative, for a vector of any layout or subclass.
Tensor partial(const Operator& op, const Partial& request);

class Backward {
 public:
  // Gives the node an edge per tensor argument, so it must precede an in-place operation.
  Backward(Node& node, const Overload& overload, Arguments arguments);

  // Name the node's members that are to hold an argument, in the order of saving, and the result.
  // If `self` has none, the derivative works from the result.
  void keep(size_t argument, SavedVariable& member) { inputs_.push_back({argument, &member}); }
  void keep_result(SavedVariable& member) { result_ = &member; }

  bool keeps_self() const;
  void save_inputs(Arguments arguments);
  void save_result(const Tensor& result, bool inplace);

  // The derivative sees stand_in(tensor) for each saved tensor, if that is given.
  variable_list apply(const variable_list& grads,
                      Tensor (*stand_in)(const Tensor&) = nullptr) const;

  // For compiled autograd.
  void compiled_args(CompiledNodeArgs& args) const;
  variable_list apply_with_saved(const variable_list& grads, SwapSavedVariables& swap);

 private:
  struct Slot {
    size_t argument;
    SavedVariable* saved;
  };

  // What a backward pass needs besides tensors. Compiled autograd keeps a copy in its graph.
  struct Recipe {
    const Operator* op;
    ArgumentList arguments;             // None in the places of tensors
    c10::SmallVector<size_t, 4> edges;  // the argument of each
    uint32_t real_edges = 0;            // a bit for each whose tensor is not complex

    variable_list gradients(const variable_list& grads, const variable_list& tensors,
                            const std::vector<bool>& wanted, bool self_is_result) const;
    variable_list one_by_one(const variable_list& grads, Arguments all,
                             const std::vector<bool>& wanted, bool self_is_result) const;
    variable_list in_one_pass(const Tensor& grad, Arguments all,
                              const std::vector<bool>& wanted) const;
  };

  // Those that the derivative reads, with the result in the place of a `self` that is not kept.
  c10::SmallVector<Slot, 4> needed() const;
  variable_list unpack() const;
  std::vector<bool> wanted() const;

  Node& node_;
  const Overload& overload_;
  Recipe recipe_;
  c10::SmallVector<Slot, 4> inputs_;
  SavedVariable* result_ = nullptr;
};

// A node, and that part of it.
struct Recording {
  NodePointer node;
  Backward* backward = nullptr;
};

// A node of our own, which saves the inputs. `arguments` are in the order of the functional form.
Recording make_own_node(const Overload& overload, Arguments arguments);

}  // namespace ext::dispatch
