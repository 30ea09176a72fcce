#include "fuse/pending_list.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/settings.hpp"
#include "hetra/deferral.hpp"
#include "runtime/profiling/span.hpp"

namespace hetra {
namespace fuse {
namespace {

/// A long list is issued about this many terms at a time.
constexpr std::size_t kIssuedAtOnce = 256;
/// The newest terms stay. By the time that they are issued, a loop has reassigned its variables,
/// and their values need not be stored.
constexpr std::size_t kHeldBack = 96;
/// While issuing would store more live intermediates than this, a list grows to the longest
/// instead.
constexpr std::size_t kMostLive = 16;
constexpr std::size_t kLongestFormula = 1536;
/// Writes to this many elements are worth starting, however few they are.
constexpr std::int64_t kMostWritten = std::int64_t{1} << 27;

/// The memory that pending work may keep after the program has let go of it, besides the largest
/// such array. Small buffers are not counted, since the list's length bounds them.
constexpr std::size_t kMostDeadBytes = std::size_t{64} << 20;
constexpr std::size_t kLargeBuffer = std::size_t{64} << 10;

enum class Choice : std::uint8_t { unread, no, yes };
constinit thread_local Choice defers = Choice::unread;

bool is_wanted(const Buffer& buffer) { return buffer.block().references > 1; }

/// Whether it reads a pending term, or a pending term reads it.
bool is_in_a_chain(const Term& term) {
  for (std::size_t slot = 0; slot < term.sources.size(); ++slot) {
    if (term.pending_input(slot) != nullptr) return true;
  }
  return term.target->uses != 0;
}

bool can_defer(const Pass& pass) {
  const auto is_exposed = [](const runtime::Block* real) {
    return real != nullptr && real->is_exposed();
  };
  return !is_exposed(pass.output.memory.handle().real()) &&
         std::ranges::none_of(pass.inputs, [&](const Input& input) {
           if (input.memory == nullptr) return false;
           const runtime::Block* const real = input.memory->handle().real();
           return is_exposed(real) && (!pass.is_traced || real->is_borrowed());
         });
}

/// Whether the view has each element of its memory once, and with no axis reversed.
bool is_whole(const Output& view) {
  std::int64_t count = 1;
  for (bool grew = view.offset == 0; grew;) {
    grew = false;
    for (std::size_t axis = view.shape.size(); axis-- > 0;) {
      if (view.strides[axis] != count || view.shape[axis] == 1) continue;
      count *= view.shape[axis];
      grew = true;
    }
  }
  return count == element_count(view.shape) &&
         std::cmp_equal(count * size_of(view.type), view.memory.size());
}

bool reads_whole(const Term& reader, std::size_t slot, const Term& definition) {
  const Source& source = reader.sources[slot];
  if (source.is_origin || source.type != definition.type || reader.extents() != definition.shape ||
      reader.space.streams()[slot].offset != 0) {
    return false;
  }
  for (std::size_t axis = 0; axis < definition.shape.size(); ++axis) {
    if (definition.shape[axis] > 1 && reader.space.stride(slot, axis) != definition.strides[axis]) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool is_deferring() {
  if (defers == Choice::unread) [[unlikely]] {
    defers = number_setting("HETRA_DEFER", 0).value_or(1) != 0 ? Choice::yes : Choice::no;
  }
  return defers == Choice::yes;
}

/// Has the lock. The caller has a reference to the queue.
class PendingList::Turn : hetra::Immovable {
 public:
  explicit Turn(PendingList& list) : list_(list) { list.lock(); }
  Turn(PendingList& list, std::adopt_lock_t) : list_(list) {}
  ~Turn() {
    const std::vector<Memory> parting = std::move(list_.parting_);
    list_.unlock();
  }

 private:
  PendingList& list_;
};

PendingList::PendingList(const Queue& own_queue)
    : PendingWork(own_queue.impl()),
      longest_(kIssuedAtOnce + kHeldBack),
      issuer_(terms_, buffers_, engine::limits_of(own_queue),
              [this](Buffer& buffer) { let_go(buffer); }) {}

PendingList& PendingList::of(const Queue& queue) {
  PendingWork* work = queue.impl().pending.load(std::memory_order_acquire);
  if (work == nullptr) [[unlikely]] {
    std::unique_ptr<PendingWork> fresh(new PendingList(queue));
    if (queue.impl().pending.compare_exchange_strong(work, fresh.get())) work = fresh.release();
  }
  return static_cast<PendingList&>(*work);
}

bool PendingList::record(const Queue& own_queue, const Pass& pass) {
  std::string line = runtime::is_profiling() ? runtime::current_line() : std::string();
  pass.output.memory.handle().note_write();
  while (can_defer(pass)) {
    runtime::Block* elsewhere = nullptr;
    {
      const Turn turn(*this);
      if (terms_.size() >= longest_ || written_ > kMostWritten) shorten(pass.is_traced);
      if (!own_queue_) {
        own_queue_ = own_queue;
        has_work = true;
      }
      Term& term = terms_.spare();
      elsewhere = hold_all(pass, term);
      // Whoever exposes a block from now on finds it held, and issues this pass too.
      if (elsewhere == nullptr && can_defer(pass)) {
        term.line = std::move(line);
        append(pass, term);
        return true;
      }
    }
    if (elsewhere != nullptr) runtime::issue_for(*elsewhere);
  }
  return false;
}

Buffer* PendingList::hold(const Memory& memory) {
  runtime::Block& block = memory.handle();
  PendingWork* holder = block.pending.load(std::memory_order_acquire);
  if (holder == this) return static_cast<Buffer*>(block.pending_entry);
  Buffer& buffer = buffers_.spare();
  if (holder != nullptr || !block.pending.compare_exchange_strong(holder, this)) return nullptr;
  block.pending_entry = &buffer;
  block.is_watched.store(!queue.is_cached.load(std::memory_order_relaxed),
                         std::memory_order_relaxed);
  buffer.memory = memory;
  buffers_.push_back();
  note_if_large(buffer);
  return &buffer;
}

void PendingList::note_if_large(Buffer& buffer) noexcept {
  if (buffer.block().size < kLargeBuffer || buffer.block().real() == nullptr) return;
  buffer.next_large = std::exchange(first_large_, &buffer);
}

runtime::Block* PendingList::hold_all(const Pass& pass, Term& term) {
  term.sources.resize(0);
  for (const auto& [memory, type, is_origin] : pass.inputs) {
    Buffer* const buffer = memory != nullptr ? hold(*memory) : nullptr;
    if (memory != nullptr && buffer == nullptr) return &memory->handle();
    term.sources.emplace_back(buffer, type, is_origin, false);
  }
  term.target = hold(pass.output.memory);
  return term.target == nullptr ? &pass.output.memory.handle() : nullptr;
}

Buffer& PendingList::replace(Buffer& old) {
  Buffer& fresh = buffers_.spare();
  const runtime::Block& block = old.block();
  fresh.memory = std::exchange(
      old.memory,
      runtime::placeholder_memory(Queue(queue.shared_from_this()), block.kind, block.size));
  fresh.block().pending_entry = &fresh;
  buffers_.push_back();
  return fresh;
}

void PendingList::append(const Pass& pass, Term& term) {
  term.assign(pass);
  for (std::size_t slot = 0; slot < term.sources.size(); ++slot) {
    Source& source = term.sources[slot];
    if (source.buffer == nullptr) continue;
    const Term* const definition = source.buffer->definition;
    source.is_whole = definition != nullptr && reads_whole(term, slot, *definition);
  }
  const bool defines = term.target->block().real() == nullptr && is_whole(pass.output);
  if (defines && (term.target->is_in_use() ||
                  std::ranges::count(term.sources, term.target, &Source::buffer) != 0)) {
    term.target = &replace(*term.target);
  }
  for (const Source& source : term.sources) {
    if (source.buffer != nullptr) ++source.buffer->uses;
  }
  if (defines) {
    term.target->definition = &term;
  } else {
    ++term.target->uses;
    written_ += term.size;
  }
  term.target->block().awaits_write.store(true, std::memory_order_relaxed);
  term.state = Term::State::pending;
  terms_.push_back();
}

void PendingList::shorten(bool is_traced) {
  // The list is cut just after a write if it can be, since a statement ends there.
  const bool is_long = terms_.size() >= longest_;
  const std::size_t least = is_long ? terms_.size() - kHeldBack - kIssuedAtOnce / 2 : 0;
  std::size_t end = terms_.size() - (is_long ? kHeldBack : 0);
  while (end > least && !terms_[end - 1].is_write()) --end;
  written_ = 0;
  if (end > least) {
    run({.end = end, .is_traced = is_traced, .is_forced = false});
  } else if (is_long && !is_traced && !may_be_one_formula()) {
    run({.end = end_of_a_repeat(), .everything = true, .is_forced = false});
  } else if (is_long) {
    longest_ += kIssuedAtOnce / 2;
  }
}

// A long formula names its temporaries, and they all live until its function returns.
bool PendingList::may_be_one_formula() const {
  if (terms_.size() >= kLongestFormula) return false;
  std::size_t live = 0;
  for (std::size_t i = 0; i + kHeldBack < terms_.size(); ++i) {
    const Term& term = terms_[i];
    live += !term.is_write() && is_wanted(*term.target) && is_in_a_chain(term) ? 1 : 0;
  }
  return live > kMostLive;
}

// A loop that only assigns to variables has no writes to cut at. Cutting where the operations just
// before have the least hash picks the same place in its body each time, and so the same kernels.
std::size_t PendingList::end_of_a_repeat() const {
  constexpr int kBitsPerTerm = 8;
  const std::size_t last = terms_.size() - kHeldBack;
  std::uint64_t window = 0;
  std::pair<std::uint64_t, std::size_t> best{~std::uint64_t{0}, last};
  for (std::size_t end = last - kIssuedAtOnce / 2; end <= last; ++end) {
    const Term& term = terms_[end - 1];
    const std::array<std::uint64_t, 2> words{term.graph.nodes()[term.value].key(),
                                             term.sources.size()};
    window = window << kBitsPerTerm ^ stable_hash(words);
    const bool is_full = end >= last - kIssuedAtOnce / 2 + 64 / kBitsPerTerm;
    if (is_full && window <= best.first) best = {window, end};
  }
  return best.second;
}

void PendingList::limit_dead_memory() {
  if (!has_work) return;
  const Turn turn(*this);
  std::size_t dead = 0;
  std::size_t largest = 0;
  for (const Buffer* buffer = first_large_; buffer != nullptr; buffer = buffer->next_large) {
    if (is_wanted(*buffer)) continue;
    dead += buffer->block().size;
    largest = std::max(largest, buffer->block().size);
  }
  if (dead - largest > kMostDeadBytes) {
    run({.end = terms_.size(), .everything = true, .is_forced = false});
  }
}

void PendingList::issue(std::span<runtime::Block* const> needed) {
  const Turn turn(*this);
  SmallVector<Buffer*, 8> buffers;
  bool needs_exposed = false;
  for (runtime::Block* const block : needed) {
    if (block->pending == this) buffers.push_back(static_cast<Buffer*>(block->pending_entry));
    needs_exposed |= block->real() != nullptr && block->real()->is_exposed();
  }
  for (std::size_t i = 0; i < buffers_.size() && needs_exposed; ++i) {
    const runtime::Block* const real = buffers_[i].block().real();
    if (real != nullptr && real->is_exposed()) buffers.push_back(&buffers_[i]);
  }
  const bool is_traced = terms_.size() != 0 && terms_[terms_.size() - 1].is_traced;
  run({.end = terms_.size(), .needed = buffers, .is_traced = is_traced});
}

void PendingList::issue_all() {
  if (!has_work) return;
  const Turn turn(*this);
  run({.end = terms_.size(), .everything = true});
}

void PendingList::drop_if_unwanted() noexcept {
  if (!queue.device.impl().platform.is_usable() || !try_lock()) return;
  const Turn turn(*this, std::adopt_lock);
  // The newest buffer is the likeliest to be wanted.
  for (std::size_t i = buffers_.size(); i-- > 0;) {
    if (is_wanted(buffers_[i])) return;
  }
  try {
    run({.end = terms_.size()});
  } catch (...) {  // NOLINT(bugprone-empty-catch): a launch that failed before has failed again.
  }
}

void PendingList::run(const Demand& demand) {
  if (!own_queue_) return;
  try {
    issuer_.issue(*own_queue_, demand);
  } catch (...) {
    tidy();
    throw;
  }
  tidy();
}

void PendingList::tidy() noexcept {
  terms_.erase_if([](const Term& term) { return term.state == Term::State::done; });
  for (const auto& term : terms_) term->target->is_target = true;
  first_large_ = nullptr;
  buffers_.erase_if([&](Buffer& buffer) {
    const bool awaits_write = std::exchange(buffer.is_target, false);
    if (!buffer.is_in_use() && issuer_.is_flushed()) let_go(buffer);
    if (buffer.is_free()) return true;
    buffer.block().awaits_write.store(awaits_write, std::memory_order_release);
    note_if_large(buffer);
    return false;
  });
  longest_ = std::max(terms_.size(), kHeldBack) + kIssuedAtOnce;
  written_ = 0;
  if (buffers_.size() != 0) return;
  has_work = false;
  own_queue_.reset();
}

void PendingList::let_go(Buffer& buffer) noexcept {
  if (buffer.is_free()) return;
  Memory memory = std::move(buffer.memory);
  runtime::Block& block = memory.handle();
  block.is_watched.store(false, std::memory_order_relaxed);
  block.awaits_write.store(false, std::memory_order_release);
  if (block.references.load(std::memory_order_acquire) == 1) {
    block.pending.store(nullptr, std::memory_order_release);
  } else {
    const std::scoped_lock lock(block.mutex);
    block.pending.store(nullptr, std::memory_order_release);
  }
  if (block.keeper != nullptr) parting_.push_back(std::move(memory));
}

}  // namespace fuse

bool set_deferring(bool defers) {
  const bool deferred = fuse::is_deferring();
  if (!defers) runtime::issue_all_queues();
  fuse::defers = defers ? fuse::Choice::yes : fuse::Choice::no;
  return deferred;
}

Deferring::~Deferring() { fuse::defers = outer_ ? fuse::Choice::yes : fuse::Choice::no; }

}  // namespace hetra
