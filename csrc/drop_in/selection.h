// The switch of the drop-in mode.
#pragma once

#include <atomic>
#include <vector>

namespace ext::drop_in {

// One is never changed or freed, so a call may go on using it while another thread switches.
struct Selection {
  // Whether each of operator_names() is rerouted.
  std::vector<bool> operators;
  bool cuda;
};

inline constinit std::atomic<const Selection*> selection_of_process = nullptr;

// It wins where it is set: while a checkpoint is recomputed in the mode of its forward pass.
inline constinit thread_local const Selection* selection_of_thread = nullptr;

// Null before the first one is made.
inline const Selection* current_selection() {
  return selection_of_thread ? selection_of_thread : selection_of_process.load();
}

}  // namespace ext::drop_in
