#include "base/blocking.hpp"

#include "hetra/hooks.hpp"

namespace hetra {
namespace {

BlockingHooks current_hooks;

}  // namespace

void set_blocking_hooks(BlockingHooks hooks) { current_hooks = hooks; }

BlockingScope::BlockingScope() noexcept
    : token_(current_hooks.enter != nullptr ? current_hooks.enter() : nullptr) {}

BlockingScope::~BlockingScope() {
  if (current_hooks.leave != nullptr) current_hooks.leave(token_);
}

}  // namespace hetra
