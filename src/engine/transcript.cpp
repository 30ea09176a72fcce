#include "hetra/transcript.hpp"

#include <utility>

#include "base/text.hpp"
#include "engine/observed.hpp"
#include "runtime/queues/pending_work.hpp"

namespace hetra {

void engine::Transcription::add_kernel(std::string_view name, std::string_view description) {
  const std::string_view head = description.substr(0, description.find('\n'));
  append(summary, "Kernel ", kernels + 1, ": ", name.starts_with(head) ? "" : cat(head, ": "), name,
         "\n");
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

std::string Transcript::summary() const {
  runtime::issue_all_queues();
  return state_->own.summary;
}

}  // namespace hetra
