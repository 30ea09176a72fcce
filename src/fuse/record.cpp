// Recording, the first step of fusion: turns each pass of a traced thread into a term, and decides
// when terms have to be computed.

#include <algorithm>
#include <atomic>

#include "array/access.hpp"
#include "base/text.hpp"
#include "fuse/execute.hpp"
#include "fuse/schedule.hpp"
#include "hetra/fuse.hpp"

namespace hetra {
namespace fuse {
namespace {

/// A longer chain of terms is cut, which bounds recursion and what a split computes again.
constexpr std::int64_t kMaxDepth = 128;

void compute(std::span<const TermPointer> terms) { execute(schedule(terms)); }

/// The placeholder of a traced array. It starts empty, holds a term once a pass has written the
/// whole array, and holds real memory once something has asked for its address.
class TracedMemory final : public runtime::Placeholder {
 public:
  TracedMemory(Queue queue, UsmKind kind, std::size_t bytes, std::size_t place)
      : place(place), queue_(std::move(queue)), kind_(kind), bytes_(bytes) {}

  /// Null for an ordinary array. Throws for one of another thread's trace, or of one that has
  /// ended.
  static TracedMemory* of(const Array& x) {
    auto* found = static_cast<TracedMemory*>(x.memory().handle().placeholder.get());
    if (found != nullptr) found->check_owner();
    return found;
  }

  const Memory& materialize() override {
    check_owner();
    if (real) return *real;
    if (term == nullptr) return real.emplace(queue_, kind_, bytes_);
    if (!term->stored) compute({&term, 1});
    real.emplace(memory_of(*term));
    term = nullptr;
    return *real;
  }

  /// Makes every later use an error that says where the array was made.
  void expire(std::string place_text) {
    made_at_ = std::move(place_text);
    term = nullptr;
    real.reset();
    owner_ = nullptr;
  }

  bool is_of_this_trace() const { return owner_ != nullptr && owner_ == Tracer::active; }

  TermPointer term;
  std::optional<Memory> real;
  /// Where the program made the array, as a number from `Trace::Locator`.
  const std::size_t place;

 private:
  void check_owner() const {
    if (is_of_this_trace()) return;
    if (owner_ != nullptr) {
      fail(Errc::trace, "this array belongs to a fused call on another thread; use it only there");
    }
    fail(Errc::trace, "this array was traced in a fused call", made_at_.empty() ? "" : ", at ",
         made_at_, ", and has been kept past that call; return it from the function instead");
  }

  const Queue queue_;
  const UsmKind kind_;
  const std::size_t bytes_;
  std::atomic<const Tracer*> owner_ = Tracer::active;
  std::string made_at_;
};

/// Whether `x` has each element of its memory once, and with no axis reversed.
bool is_whole(const Array& x) {
  return x.layout().offset == 0 &&
         std::cmp_equal(x.size() * size_of(x.dtype()), x.memory().size()) &&
         is_dense(x, axes_like(x, Order::keep));
}

/// Nothing if the pass must run now, since it reads host memory that is only borrowed for this
/// call.
std::optional<std::vector<Source>> sources_of(const Pass& pass) {
  std::vector<Source> sources;
  sources.reserve(pass.slots.size());
  for (std::size_t slot = 0; slot < pass.slots.size(); ++slot) {
    const auto [array, is_origin] = pass.slots[slot];
    if (array == nullptr) {
      sources.push_back(Source::of_count(pass, slot));
      continue;
    }
    TracedMemory* traced = TracedMemory::of(*array);
    if (traced != nullptr && traced->term != nullptr && !is_origin) {
      if (auto source = Source::of_term(traced->term, pass, slot)) {
        sources.push_back(std::move(*source));
        continue;
      }
    }
    const Memory& memory = traced != nullptr ? traced->materialize() : array->memory();
    if (memory.impl().is_borrowed()) return std::nullopt;
    sources.push_back(Source::of_memory(memory, pass, slot));
  }
  return sources;
}

}  // namespace
}  // namespace fuse

using fuse::Term;
using fuse::TermPointer;
using fuse::TracedMemory;

class Trace::State final : public Tracer, Immovable {
 public:
  explicit State(Locator* locator) : locator_(locator) { active = this; }
  ~State() {
    active = nullptr;
    for_each_placeholder([&](TracedMemory& kept) {
      kept.expire(locator_ != nullptr ? locator_->describe(kept.place) : "");
    });
  }

  Memory placeholder(const Queue& queue, UsmKind kind, std::size_t bytes) override {
    if (placeholders_.size() == placeholders_.capacity()) {
      std::erase_if(placeholders_, [](const auto& traced) { return traced.expired(); });
      placeholders_.reserve(2 * placeholders_.size() + 32);
    }
    auto traced = std::make_shared<TracedMemory>(queue, kind, bytes,
                                                 locator_ != nullptr ? locator_->here() : 0);
    placeholders_.push_back(traced);
    return runtime::placeholder_memory(queue, kind, bytes, std::move(traced));
  }

  bool take(const Pass& pass, const AxisReduction* reduction, const Array& target) override {
    TracedMemory* traced = TracedMemory::of(target);
    auto sources = fuse::sources_of(pass);
    if (!sources) {
      prepare_to_write(target);
      return false;
    }
    const auto term = std::make_shared<Term>(pass, reduction, target, std::move(*sources));
    if (traced != nullptr && !traced->real && fuse::is_whole(target)) {
      traced->term = term;
      if (term->depth >= fuse::kMaxDepth) fuse::compute({&term, 1});
      return true;
    }
    // The write goes to real memory, so it happens now. The caller does it if there is nothing to
    // fuse, or if the term reads what it would overwrite.
    prepare_to_write(target);
    if (term->depth == 0 || term->reads(target.memory().impl(), fuse::new_search())) return false;
    fuse::execute(fuse::schedule_into(term, target));
    return true;
  }

  void prepare_to_write(const Array& target) override {
    const runtime::Block& block = target.memory().impl();
    std::vector<TermPointer> readers;
    for_each_placeholder([&](const TracedMemory& traced) {
      const TermPointer& term = traced.term;
      if (term != nullptr && !term->stored && term->reads(block, fuse::new_search())) {
        readers.push_back(term);
      }
    });
    fuse::compute(readers);
  }

 private:
  template <class Visit>
  void for_each_placeholder(const Visit& visit) const {
    for (const auto& weak : placeholders_) {
      if (const auto traced = weak.lock()) visit(*traced);
    }
  }

  Locator* const locator_;
  std::vector<std::weak_ptr<TracedMemory>> placeholders_;
};

Trace::Trace(Locator* locator)
    : state_(Tracer::active == nullptr ? std::make_unique<State>(locator) : nullptr) {}

Trace::~Trace() = default;

Array Trace::enter(const Array& x) {
  if (state_ == nullptr || TracedMemory::of(x) != nullptr) return x;
  Array traced =
      ArrayAccess::make(x.queue(), state_->placeholder(x.queue(), x.usm_kind(), x.memory().size()),
                        x.dtype(), Layout(x.layout()), x.writable());
  TracedMemory::of(traced)->real = x.memory();
  return traced;
}

void Trace::finish(std::span<Array* const> results) {
  if (state_ == nullptr) return;
  std::vector<TermPointer> terms;
  for (const Array* result : results) {
    const TracedMemory* traced = TracedMemory::of(*result);
    if (traced != nullptr && traced->term != nullptr) terms.push_back(traced->term);
  }
  fuse::compute(terms);
  for (Array* result : results) {
    if (TracedMemory* traced = TracedMemory::of(*result)) {
      *result = ArrayAccess::make(result->queue(), traced->materialize(), result->dtype(),
                                  Layout(result->layout()), result->writable());
    }
  }
}

bool Trace::is_traced(const Array& x) {
  const auto* traced = static_cast<const TracedMemory*>(x.memory().handle().placeholder.get());
  return traced != nullptr && traced->is_of_this_trace();
}

}  // namespace hetra
