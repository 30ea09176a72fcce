#include "base/forks.hpp"

#include <pthread.h>

namespace hetra {
namespace {

constinit unsigned generation = 0;
[[maybe_unused]] const int kCounting = pthread_atfork(nullptr, nullptr, [] { ++generation; });

}  // namespace

unsigned fork_generation() noexcept { return generation; }

}  // namespace hetra
