#include "cpu/threads.h"

#include <c10/util/Exception.h>
#include <pthread.h>
#include <torch/csrc/stable/c/shim.h>

// From OpenMP 5.0, in the runtime that torch has loaded. A torch without OpenMP has none.
extern "C" [[gnu::weak, gnu::visibility("default")]] int omp_pause_resource_all(int kind);

namespace ext::cpu {
namespace {

// GNU's pool does not survive a fork: the child would wait for threads that it does not have. Our
// kernels start the pool at sizes where ATen's do not, so it is stopped before each fork. The next
// parallel call starts it again.
void stop_pool() {
  constexpr int kPauseSoft = 1;
  if (omp_pause_resource_all) {
    omp_pause_resource_all(kPauseSoft);
  }
}

}  // namespace

// at::parallel_for is inline, and would use the OpenMP runtime of our compiler. This entry point is
// compiled into torch.
void parallel_for(int64_t count, int64_t grain, c10::function_ref<void(int64_t, int64_t)> work) {
  [[maybe_unused]] static const int guarded = pthread_atfork(stop_pool, nullptr, nullptr);
  const auto call = [](int64_t begin, int64_t end, void* function) {
    (*static_cast<decltype(work)*>(function))(begin, end);
  };
  TORCH_INTERNAL_ASSERT(torch_parallel_for(0, count, grain, call, &work) == AOTI_TORCH_SUCCESS);
}

}  // namespace ext::cpu
