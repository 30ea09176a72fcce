#include "fuse/issue.hpp"

#include <algorithm>
#include <bit>

#include "fuse/schedule.hpp"
#include "runtime/profiling/span.hpp"
#include "runtime/queues/interruption.hpp"

namespace hetra::fuse {
namespace {

/// A longer chain of definitions is cut, which bounds recursion and the time to compile a kernel.
constexpr std::int64_t kMaxDepth = 48;
constexpr std::int64_t kMaxTracedDepth = 128;

/// Each cut looks at every open definition, and each issue walks those that stay. Beyond so many,
/// they are all stored.
constexpr std::size_t kMostOpen = 128;
constexpr std::size_t kMostStaying = 16;

/// After a kernel with this many elements, it is time to look for Ctrl-C.
constexpr std::int64_t kLongKernel = 1 << 20;

constexpr std::uint64_t kNeededBit = 1;

Term& head_of_family(Term& term) {
  Term* head = &term;
  while (head->relative != head) head = head->relative = head->relative->relative;
  return *head;
}

void join_families(Term& a, Term& b) { head_of_family(a).relative = &head_of_family(b); }

/// A fused call computes what is larger than all its inputs again, rather than store it.
bool is_recomputed(const Term& term) { return term.is_traced && term.size > term.largest_input; }

/// Whether the only array that the program has of it is about to go.
bool is_expiring(const Term& term) {
  const runtime::Block& block = term.target->block();
  return &block == runtime::PendingWork::expiring && block.references == 2;
}

/// Adds the lines of a term and of those that are inlined in it, the earliest first.
void add_lines(Term& term, std::uint64_t walk, std::vector<std::string>& lines) {
  if (std::exchange(term.last_walk, walk) == walk) return;
  for (const auto& source : term.sources) {
    if (source.buffer != nullptr && source.buffer->definition != nullptr) {
      add_lines(*source.buffer->definition, walk, lines);
    }
  }
  if (!term.line.empty() && std::ranges::count(lines, term.line) == 0) lines.push_back(term.line);
}

}  // namespace

void Issuer::issue(const Queue& queue, const Demand& demand) {
  issued_by_ = demand.is_forced && runtime::is_profiling() ? runtime::current_line() : "";
  count_uses(demand);
  release_unused();
  open_.clear();
  for (std::size_t end = 1; end <= demand.end; ++end) {
    Term& term = terms_[end - 1];
    if (term.state == Term::State::done) continue;
    // A stencil rolls one array several ways, and each box of its kernel would compute that again.
    if (Term* const rolled = term.is_roll() ? term.pending_input(0) : nullptr;
        rolled != nullptr && !rolled->is_roll()) {
      make_cut(queue, {.end = end - 1, .definition = rolled, .most_open = kMostOpen});
    }
    term.measure();
    term.relative = &term;
    for (std::size_t slot = 0; slot < term.sources.size(); ++slot) {
      if (Term* const input = term.pending_input(slot)) join_families(term, *input);
    }
    if (term.is_write()) {
      if (Term* const earlier = term.target->definition) join_families(term, *earlier);
      make_cut(queue, {.end = end,
                       .write = &term,
                       .changes = term.target->change_bit & ~kNeededBit,
                       .most_open = kMostOpen});
      continue;
    }
    if (term.call != 0 && !open_.empty() && open_.back()->call == term.call) {
      join_families(term, *open_.back());
    }
    open_.push_back(&term);
    if (term.depth >= (term.is_traced ? kMaxTracedDepth : kMaxDepth)) {
      make_cut(queue, {.end = end, .definition = &term, .most_open = kMostOpen});
    }
  }
  make_cut(queue, {.end = demand.end,
                   .changes = kNeededBit,
                   .everything = demand.everything,

                   .most_open = demand.is_traced ? kMostOpen : kMostStaying});
  executor_.flush(queue);
  release_unused();
}

void Issuer::count_uses(const Demand& demand) {
  unused_.clear();
  unused_.reserve(buffers_.size());
  for (const auto& buffer : buffers_) {
    buffer->uses = 0;
    buffer->last_use = buffer->block().references > 1 ? Buffer::kLive : 0;
    buffer->change_bit = 0;
  }
  std::uint64_t next_bit = kNeededBit;
  for (std::size_t position = terms_.size(); position-- > 0;) {
    Term& term = terms_[position];
    Buffer& target = *term.target;
    if (target.last_use == 0) {
      if (!term.is_write()) target.definition = nullptr;
      term.state = Term::State::done;
      continue;
    }
    term.state = Term::State::pending;
    const auto use = [&](Buffer& buffer) {
      ++buffer.uses;
      buffer.last_use = std::max(buffer.last_use, position + 1);
    };
    for (const Source& source : term.sources) {
      if (source.buffer != nullptr) use(*source.buffer);
    }
    if (!term.is_write()) continue;
    use(target);
    if (target.change_bit == 0) {
      target.change_bit = next_bit = std::max(next_bit << 1, kNeededBit << 1);
    }
  }
  for (Buffer* const buffer : demand.needed) buffer->change_bit |= kNeededBit;
  for (const auto& buffer : buffers_) {
    if (buffer->last_use == 0) unused_.push_back(buffer.get());
  }
}

void Issuer::make_cut(const Queue& queue, const Cut& cut) {
  std::erase_if(open_, [&](const Term* term) {
    return term->state != Term::State::pending || term->target->last_use <= cut.end;
  });
  if (open_.empty()) {
    if (cut.write != nullptr) compute(queue, {}, cut.write);
    return;
  }

  const bool stores_all = cut.everything || open_.size() > cut.most_open;
  const auto must_store = [&](const Term* term) {
    return stores_all || term == cut.definition ||
           ((term->reads | term->target->change_bit) & cut.changes) != 0;
  };
  // The results of a fused call share kernels wherever they can.
  Term* traced = cut.write != nullptr && cut.write->is_traced ? cut.write : nullptr;
  for (Term* const term : open_) {
    if (!term->is_traced || !must_store(term)) continue;
    if (traced != nullptr) join_families(*term, *traced);
    traced = term;
  }

  const auto compute_family = [&](Term& member, Term* write) {
    const Term& head = head_of_family(member);
    Terms definitions;
    for (Term* const term : open_) {
      if (term->state == Term::State::pending && &head_of_family(*term) == &head &&
          (must_store(term) || !(is_recomputed(*term) || is_expiring(*term)))) {
        definitions.push_back(term);
      }
    }
    compute(queue, definitions, write);
  };
  const Term* const last = cut.write != nullptr ? &head_of_family(*cut.write) : nullptr;
  for (Term* const term : open_) {
    if (term->state == Term::State::pending && must_store(term) && &head_of_family(*term) != last) {
      compute_family(*term, nullptr);
    }
  }
  if (cut.write != nullptr) compute_family(*cut.write, cut.write);
}

void Issuer::compute(const Queue& queue, std::span<Term* const> definitions, Term* write) {
  kernels_.clear();
  schedule(definitions, write, limits_, kernels_);
  for (Kernel& kernel : kernels_) {
    const Term& result = *kernel.results[0];
    launch(queue, kernel);
    if (kernel.is_continued) continue;
    for (Term* const term : kernel.results) retire(*term);
    release_unused();
    if (result.size * result.length >= kLongKernel) runtime::check_for_interruption();
  }
}

void Issuer::launch(const Queue& queue, Kernel& kernel) {
  if (!runtime::is_profiling()) return executor_.launch(queue, kernel);
  std::vector<std::string> lines;
  const std::uint64_t walk = new_walk();
  for (Term* const term : kernel.results) add_lines(*term, walk, lines);
  const runtime::SpanOrigin origin(std::move(lines), issued_by_);
  executor_.launch(queue, kernel);
}

void Issuer::retire(Term& term) {
  Buffer& target = *term.target;
  if (term.is_write()) {
    end_use(target);
  } else {
    target.definition = nullptr;
    if (target.uses == 0 && !target.is_live()) unused_.push_back(&target);
  }
  term.state = Term::State::done;
  for (const Source& source : term.sources) {
    if (source.buffer != nullptr) end_use(*source.buffer);
  }
}

void Issuer::end_use(Buffer& buffer) {
  if (--buffer.uses != 0 || buffer.is_live()) return;
  if (buffer.definition == nullptr) {
    unused_.push_back(&buffer);
  } else if (buffer.definition->state == Term::State::pending) {
    retire(*buffer.definition);
  }
}

void Issuer::release_unused() {
  if (!executor_.is_flushed()) return;
  for (Buffer* const buffer : unused_) release_(*buffer);
  unused_.clear();
}

}  // namespace hetra::fuse
