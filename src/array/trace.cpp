// A fused call. Its passes are pending work like any other, but are always deferred, and its arrays
// have proxies, so that keeping one past the call is an error.

#include <algorithm>
#include <atomic>

#include "array/access.hpp"
#include "array/tracing.hpp"
#include "base/text.hpp"
#include "fuse/pending_list.hpp"
#include "hetra/fuse.hpp"

namespace hetra {
namespace {

class TracedMemory final : public runtime::Proxy {
 public:
  TracedMemory(Memory memory, std::size_t place) : place(place), memory_(std::move(memory)) {}

  /// Null for an ordinary array.
  static TracedMemory* of(const Array& x) {
    return static_cast<TracedMemory*>(x.memory().handle().proxy.get());
  }

  /// Throws for an array of another thread's trace, or of one that has ended.
  const Memory& target() override {
    if (is_of_this_trace()) return memory_;
    if (owner_ != nullptr) {
      fail(Errc::trace, "this array belongs to a fused call on another thread; use it only there");
    }
    fail(Errc::trace, "this array was traced in a fused call", made_at_.empty() ? "" : ", at ",
         made_at_, ", and has been kept past that call; return it from the function instead");
  }

  /// Makes every later use an error that says where the array was made.
  void expire(std::string place_text) {
    made_at_ = std::move(place_text);
    memory_ = Memory(nullptr);
    owner_ = nullptr;
  }

  bool is_of_this_trace() const { return owner_ != nullptr && owner_ == Tracing::active; }

  /// Where the program made the array, as a number from `Trace::Locator`.
  const std::size_t place;

 private:
  Memory memory_;
  std::atomic<const Tracing*> owner_ = Tracing::active;
  std::string made_at_;
};

}  // namespace

class Trace::State final : public Tracing, Immovable {
 public:
  explicit State(Locator* locator) : locator_(locator) {
    active = this;
    runtime::PendingWork::readers_of_exposed = &queues_;
  }

  ~State() {
    active = nullptr;
    runtime::PendingWork::readers_of_exposed = nullptr;
    for (const auto& weak : arrays_) {
      if (const auto kept = weak.lock()) {
        kept->expire(locator_ != nullptr ? locator_->describe(kept->place) : "");
      }
    }
    try {
      issue({});     // A write may read exposed memory, which may change from now on.
    } catch (...) {  // NOLINT(bugprone-empty-catch): it stays pending, and the next use reports it.
    }
  }

  Memory traced(const Queue& queue, Memory memory) override {
    if (arrays_.size() == arrays_.capacity()) {
      std::erase_if(arrays_, [](const auto& array) { return array.expired(); });
      arrays_.reserve(2 * arrays_.size() + 32);
    }
    auto proxy = std::make_shared<TracedMemory>(std::move(memory),
                                                locator_ != nullptr ? locator_->here() : 0);
    arrays_.push_back(proxy);
    const Memory& model = proxy->target();
    return runtime::proxy_memory(queue, model, std::move(proxy));
  }

  void note_use(const Queue& queue) override {
    if (std::ranges::count(queues_, queue) == 0) queues_.push_back(queue);
  }

  /// Issues the call's writes, and what gives these blocks their values.
  void issue(std::span<runtime::Block* const> needed) const {
    for (const Queue& queue : queues_) {
      fuse::PendingList& list = fuse::PendingList::of(queue);
      if (list.has_work) list.issue(needed);
    }
  }

 private:
  Locator* const locator_;
  std::vector<std::weak_ptr<TracedMemory>> arrays_;
  std::vector<Queue> queues_;
};

Trace::Trace(Locator* locator)
    : state_(Tracing::active == nullptr ? std::make_unique<State>(locator) : nullptr) {}

Trace::~Trace() = default;

Array Trace::enter(const Array& x) {
  const bool is_traced = &runtime::behind_proxy(x.memory()) != &x.memory();
  if (state_ == nullptr || is_traced) return x;
  return ArrayAccess::make(x.queue(), state_->traced(x.queue(), x.memory()), x.dtype(),
                           Layout(x.layout()), x.writable());
}

void Trace::finish(std::span<Array* const> results) {
  if (state_ == nullptr) return;
  SmallVector<runtime::Block*, 8> blocks;
  for (const Array* result : results) {
    blocks.push_back(&runtime::behind_proxy(result->memory()).handle());
  }
  state_->issue(blocks);
  for (Array* result : results) {
    *result = ArrayAccess::make(result->queue(), runtime::behind_proxy(result->memory()),
                                result->dtype(), Layout(result->layout()), result->writable());
  }
}

bool Trace::is_traced(const Array& x) {
  const TracedMemory* const traced = TracedMemory::of(x);
  return traced != nullptr && traced->is_of_this_trace();
}

}  // namespace hetra
