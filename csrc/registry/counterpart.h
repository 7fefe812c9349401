// What the drop-in mode must know of an operator's counterpart in ATen: the operator of the same
// name, or of that name after `special_`, that has the same arguments.
#pragma once

#include <string>

#include "registry/arguments.h"

namespace ext {

struct Call;

// The graph that the mode records for a call.
enum class Graph {
  OurDerivative,    // ATen's node, running our derivative; our own node where ATen has none
  AtensDerivative,  // ATen's, untouched, since programs rely on what its formula saves or masks
  WithBuffer,       // OurDerivative, in a node that also saves e^-|x| for ATen's formula
  ScaledErf,        // the nodes of (1 + erf(x / sqrt(2))) / 2, with our derivative of erf
};

// How the graph of a gradient, when one is created, keeps from saving more than ATen's would.
enum class HigherOrders {
  Ours,             // ATen's formula saves the gradient and the inputs, as our operator does
  OursOnCopies,     // it saves only temporaries, so a program may overwrite those
  Atens,            // it is piecewise constant, so it is quick, right, and saves next to nothing
  OursOnConstants,  // the same, but it loses a gradient at a tie
};

// Whose layout ATen's gradient follows: that of the first operand of its formula's last operation.
enum class Follows {
  Gradient,       // or the input, if the gradient is expanded
  DenseGradient,  // a copy of the gradient
  Input,
  InputIfRecorded,  // the formula is another one while a graph is created
  MaskOfLastInput,  // the first gradient is selected by one; the second follows Gradient
};

// What autocast does with a call, on the devices where ATen's operator heeds it.
enum class Autocast {
  ToFloat32,
  ToWidest,       // of its inputs' dtypes and autocast's own
  RefusedOnCuda,  // since its gradient may not fit float16
};

struct Counterpart {
  // The class of ATen's autograd node, and that of the in-place form if it has another. The build
  // collects these names, so that drop_in/nodes.cpp can derive from each class.
  const char* node = nullptr;
  HigherOrders higher_orders = HigherOrders::Ours;
  Follows follows = Follows::Gradient;
  // Its formula raises for the first argument, and in forward mode.
  bool is_incomplete = false;
  const char* inplace_node = nullptr;
  Graph graph = Graph::OurDerivative;

  // Another of ATen's operators that computes the same, and has no derivative.
  const char* second_name = nullptr;
  // Whether those of its forms that have no CPU kernel only call an operator that is rerouted.
  bool forwards = false;
  // Whether compiled code keeps ATen's operator, which Inductor fuses to better effect.
  bool in_eager_only = false;
  Autocast autocast = Autocast::ToFloat32;
  // Calls that stand for another function of ours, and are switched and counted under its name.
  struct {
    const char* function = nullptr;
    bool (*applies)(Arguments) = nullptr;
  } special_case;

  // Where given, a call that fails the test is left to ATen, or only its derivative is.
  bool (*takes)(const Call&) = nullptr;
  bool (*takes_derivative)(Arguments) = nullptr;
  // So is a call from the formula of this node.
  const char* left_within_node = nullptr;
};

}  // namespace ext
