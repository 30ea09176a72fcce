// Traces: the arrays that stand for terms, and when those must be computed.

#include <algorithm>
#include <atomic>

#include "array/access.hpp"
#include "base/text.hpp"
#include "fuse/schedule.hpp"
#include "hetra/fuse.hpp"

namespace hetra {
namespace fuse {
namespace {

/// A longer chain of terms is cut, which bounds recursion and what a split computes again.
constexpr std::int64_t kMaxDepth = 128;

/// The memory of a traced array: as yet nothing, or a term, or at last real memory.
class StandIn final : public runtime::Placeholder {
 public:
  StandIn(Queue queue, UsmKind kind, std::size_t bytes, std::size_t place)
      : place(place), queue_(std::move(queue)), kind_(kind), bytes_(bytes) {}

  /// Null for ordinary memory. Throws unless it is of this thread's trace.
  static StandIn* of(const Array& x) {
    auto* found = static_cast<StandIn*>(x.memory().handle().placeholder.get());
    if (found != nullptr) found->check_owner();
    return found;
  }

  const Memory& materialize() override {
    check_owner();
    if (real) return *real;
    if (term == nullptr) return real.emplace(queue_, kind_, bytes_);
    Array stored = value_of(term);
    if (!is_laid_out_as(stored, *term)) {
      const Array copy = term->allocate(term->strides);
      assign(copy, stored);
      term->keep(stored = copy);
    }
    term = nullptr;
    return real.emplace(stored.memory());
  }

  void expire(std::string place_text) {
    made_at_ = std::move(place_text);
    term = nullptr;
    real.reset();
    owner_ = nullptr;
  }

  bool is_of_this_trace() const { return owner_ != nullptr && owner_ == Tracer::active; }

  TermPointer term;
  std::optional<Memory> real;
  const std::size_t place;

 private:
  static bool is_laid_out_as(const Array& x, const Term& term) {
    for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
      if (x.shape()[axis] > 1 && x.strides()[axis] != term.strides[axis]) return false;
    }
    return true;
  }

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

/// Nothing if the pass reads memory that is only lent for the moment.
std::optional<std::vector<Source>> sources_of(const Pass& pass) {
  std::vector<Source> sources;
  sources.reserve(pass.slots.size());
  for (std::size_t slot = 0; slot < pass.slots.size(); ++slot) {
    const auto [array, is_origin] = pass.slots[slot];
    if (array == nullptr) {
      sources.push_back(Source::of_count(pass, slot));
      continue;
    }
    StandIn* stand_in = StandIn::of(*array);
    if (stand_in != nullptr && stand_in->term != nullptr && !is_origin) {
      if (auto source = Source::of_term(stand_in->term, pass, slot)) {
        sources.push_back(std::move(*source));
        continue;
      }
    }
    const Memory& memory = stand_in != nullptr ? stand_in->materialize() : array->memory();
    if (memory.impl().is_borrowed()) return std::nullopt;
    sources.push_back(Source::of_memory(memory, pass, slot));
  }
  return sources;
}

}  // namespace
}  // namespace fuse

using fuse::StandIn;
using fuse::Term;
using fuse::TermPointer;

class Trace::State final : public Tracer, Immovable {
 public:
  explicit State(Locator* locator) : locator_(locator) { active = this; }
  ~State() {
    active = nullptr;
    for_each_stand_in([&](StandIn& kept) {
      kept.expire(locator_ != nullptr ? locator_->describe(kept.place) : "");
    });
  }

  Memory placeholder(const Queue& queue, UsmKind kind, std::size_t bytes) override {
    if (stand_ins_.size() == stand_ins_.capacity()) {
      std::erase_if(stand_ins_, [](const auto& stand_in) { return stand_in.expired(); });
      stand_ins_.reserve(2 * stand_ins_.size() + 32);
    }
    auto stand_in =
        std::make_shared<StandIn>(queue, kind, bytes, locator_ != nullptr ? locator_->here() : 0);
    stand_ins_.push_back(stand_in);
    return runtime::placeholder_memory(queue, kind, bytes, std::move(stand_in));
  }

  bool take(const Pass& pass, const AxisReduction* folding, const Array& target) override {
    StandIn* stand_in = StandIn::of(target);
    auto sources = fuse::sources_of(pass);
    if (!sources) {
      prepare_to_write(target);
      return false;
    }
    const auto term = std::make_shared<Term>(pass, folding, target, std::move(*sources));
    if (stand_in != nullptr && !stand_in->real && fuse::is_whole(target)) {
      stand_in->term = term;
      if (term->depth >= fuse::kMaxDepth) fuse::store({&term, 1});
      return true;
    }
    prepare_to_write(target);
    if (term->depth == 0 || term->reads(target.memory().impl(), fuse::new_search())) return false;
    fuse::store_into(term, target);
    return true;
  }

  void prepare_to_write(const Array& target) override {
    const runtime::Block& block = target.memory().impl();
    std::vector<TermPointer> readers;
    for_each_stand_in([&](const StandIn& stand_in) {
      const TermPointer& term = stand_in.term;
      if (term != nullptr && !term->stored && term->reads(block, fuse::new_search())) {
        readers.push_back(term);
      }
    });
    fuse::store(readers);
  }

 private:
  template <class Visit>
  void for_each_stand_in(const Visit& visit) const {
    for (const auto& weak : stand_ins_) {
      if (const auto stand_in = weak.lock()) visit(*stand_in);
    }
  }

  Locator* const locator_;
  std::vector<std::weak_ptr<StandIn>> stand_ins_;
};

Trace::Trace(Locator* locator)
    : state_(Tracer::active == nullptr ? std::make_unique<State>(locator) : nullptr) {}

Trace::~Trace() = default;

Array Trace::enter(const Array& x) {
  if (state_ == nullptr || StandIn::of(x) != nullptr) return x;
  Array traced =
      ArrayAccess::make(x.queue(), state_->placeholder(x.queue(), x.usm_kind(), x.memory().size()),
                        x.dtype(), Layout(x.layout()), x.writable());
  StandIn::of(traced)->real = x.memory();
  return traced;
}

void Trace::finish(std::span<Array* const> results) {
  if (state_ == nullptr) return;
  std::vector<TermPointer> terms;
  for (const Array* result : results) {
    const StandIn* stand_in = StandIn::of(*result);
    if (stand_in != nullptr && stand_in->term != nullptr) terms.push_back(stand_in->term);
  }
  fuse::store(terms);
  for (Array* result : results) {
    if (StandIn* stand_in = StandIn::of(*result)) {
      *result = ArrayAccess::make(result->queue(), stand_in->materialize(), result->dtype(),
                                  Layout(result->layout()), result->writable());
    }
  }
}

bool Trace::is_traced(const Array& x) {
  const auto* stand_in = static_cast<const StandIn*>(x.memory().handle().placeholder.get());
  return stand_in != nullptr && stand_in->is_of_this_trace();
}

}  // namespace hetra
