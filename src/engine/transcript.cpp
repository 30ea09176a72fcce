#include "hetra/transcript.hpp"

#include <utility>

#include "base/text.hpp"
#include "engine/observed.hpp"
#include "runtime/queues/pending_work.hpp"

namespace hetra {

void engine::Transcription::add_kernel(std::string_view description) {
  append(text, kernels != 0 ? "\n" : "", "Kernel ", kernels + 1, ": ", description);
  ++kernels;
}

struct Transcript::State {
  engine::Transcription own;
  engine::Transcription* const outer = std::exchange(engine::Transcription::active, &own);
};

Transcript::Transcript() {
  runtime::issue_all_queues();
  state_ = std::make_unique<State>();
}

Transcript::~Transcript() { engine::Transcription::active = state_->outer; }

std::string Transcript::text() const {
  runtime::issue_all_queues();
  return state_->own.text;
}

}  // namespace hetra
