#include "fuse/schedule.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/engine.hpp"
#include "fuse/lower.hpp"
#include "fuse/unrolling.hpp"

namespace hetra::fuse {
namespace {

using Terms = std::vector<TermPointer>;
using Remedy = Obstacle::Remedy;

/// A reduction with no other beneath it is faster as a loop than unrolled, if it is longer than
/// this.
constexpr std::int64_t kAlwaysUnrolled = 4;

bool contains(const Terms& terms, const TermPointer& term) {
  return std::ranges::find(terms, term) != terms.end();
}

bool needs_reducing_kernel(const Term& term) {
  return term.keeps_loop || term.length > (term.reduction_depth > 0 ? kShortAxis : kAlwaysUnrolled);
}

LoopNest loops_of(const Term& term) {
  if (!term.reduces || !needs_reducing_kernel(term)) return {term.shape, {}};
  LoopNest loops{term.extents, {}};
  for (std::size_t axis = 0; axis < term.extents.size(); ++axis) {
    loops.reduced[axis] = term.extents[axis] != term.shape[axis];
  }
  return loops;
}

/// Reductions of one depth cannot depend on each other, so one kernel can compute them.
bool can_share_kernel(const Term& a, const Term& b) {
  if (a.queue != b.queue || a.shape != b.shape) return false;
  if (!needs_reducing_kernel(a)) return !needs_reducing_kernel(b);
  return needs_reducing_kernel(b) && a.extents == b.extents &&
         a.reduction_depth == b.reduction_depth;
}

class Scheduler {
 public:
  explicit Scheduler(std::span<const TermPointer> wanted) : wanted_(wanted.begin(), wanted.end()) {
    const std::uint64_t search = new_search();
    for (const TermPointer& term : wanted) want_long_reductions(term, search);
  }

  /// Schedules `term`, and with it whichever other wanted terms can share its kernel.
  void add(const TermPointer& term) {
    if (is_available(*term)) return;
    const engine::Limits limits = engine::limits_of(term->queue);
    const std::int64_t most = needs_reducing_kernel(*term) ? limits.reductions : limits.stores;
    const bool is_wanted = contains(wanted_, term);
    Terms roots{term};
    for (const TermPointer& other : wanted_) {
      if (is_wanted && !is_available(*other) && std::ssize(roots) < most &&
          !contains(roots, other) && !is_grouped(*other) && can_share_kernel(*term, *other)) {
        roots.push_back(other);
      }
    }
    for (const TermPointer& root : roots) grouped_.push_back(root.get());
    add_group(std::move(roots), nullptr);
  }

  /// Lowers the roots again and again, removing one obstacle each time, until they make a kernel.
  /// Removing one may schedule other kernels, which then come first.
  void add_group(Terms roots, const Array* target) {
    LoopNest loops = loops_of(*roots[0]);
    FusionGroup group{.roots = std::move(roots), .loops = std::move(loops), .target = target};
    for (bool takes_siblings = true;;) {
      std::erase_if(group.roots, [&](const TermPointer& root) { return is_available(*root); });
      if (group.roots.empty()) return;
      group.siblings = takes_siblings ? siblings_of(group) : std::vector<Sibling>();
      auto lowered = lower(group, scheduled_);
      if (auto* kernel = std::get_if<Kernel>(&lowered)) return append(std::move(*kernel));

      const auto [remedy, term, axes] = std::get<Obstacle>(lowered);
      switch (remedy) {
        case Remedy::keep_loop:
          term->keeps_loop = true;
          [[fallthrough]];
        case Remedy::store_term:
          add(term->shared_from_this());
          break;
        case Remedy::unroll_axes:
          group.loops.unrolled |= axes;
          break;
        case Remedy::stop_unrolling:
          group.loops.unrolled.reset();
          group.loops.may_unroll = false;
          break;
        case Remedy::split_roots: {
          const auto middle = group.roots.begin() + std::ssize(group.roots) / 2;
          add_group({group.roots.begin(), middle}, nullptr);
          group.roots.erase(group.roots.begin(), middle);
          break;
        }
        case Remedy::drop_siblings:
          takes_siblings = false;
          break;
      }
    }
  }

  std::vector<Kernel> kernels() && { return std::move(kernels_); }

 private:
  /// Whether the term will be in memory when the next kernel runs.
  bool is_available(const Term& term) const { return term.stored || scheduled_.contains(&term); }

  bool is_grouped(const Term& term) const { return std::ranges::count(grouped_, &term) != 0; }

  void append(Kernel&& kernel) {
    for (const Kernel::Result& result : kernel.results) {
      scheduled_.emplace(result.term.get(), result.layout);
    }
    // A kernel is large to move, and most schedules have only a few.
    kernels_.reserve(4);
    kernels_.push_back(std::move(kernel));
  }

  /// The wanted reductions that can join the group's kernel, as many as it has room for.
  std::vector<Sibling> siblings_of(const FusionGroup& group) const {
    std::vector<Sibling> siblings;
    if (group.loops.reduced.none() || group.loops.unrolled.none()) return siblings;
    const Term& root = *group.roots[0];
    const std::int64_t room =
        engine::limits_of(root.queue).reductions - std::ssize(group.roots) * group.loops.copies();
    for (const TermPointer& other : wanted_) {
      if (std::ssize(siblings) >= room || is_available(*other) || other->queue != root.queue ||
          !needs_reducing_kernel(*other) || other->reduction_depth != root.reduction_depth ||
          is_grouped(*other) || std::ranges::count(siblings, other, &Sibling::term) != 0) {
        continue;
      }
      if (auto sibling = Sibling::of(other, group.loops)) siblings.push_back(std::move(*sibling));
    }
    return siblings;
  }

  /// Adds the long reductions at and beneath `term` to the wanted terms, so that those over one
  /// space share a kernel, as the two in `mean(x) * max(x)` do.
  void want_long_reductions(const TermPointer& term, std::uint64_t search) {
    if (term->stored || std::exchange(term->last_search, search) == search) return;
    if (term->length > kShortAxis) wanted_.push_back(term);
    for (const Source& source : term->sources) {
      if (source.term != nullptr && term->reduction_depth > 0) {
        want_long_reductions(source.term, search);
      }
    }
  }

  /// The terms that are worth storing as soon as some kernel has room for them.
  Terms wanted_;
  /// The terms that are roots of some group, whether or not that has its kernel yet.
  SmallVector<const Term*, 8> grouped_;
  ScheduledTerms scheduled_;
  std::vector<Kernel> kernels_;
};

/// The costly terms that two kernels would each compute, and that are small enough to store.
Terms shared_by_kernels(std::span<const TermPointer> roots) {
  Terms shared;
  std::unordered_map<const Term*, const Term*> first_root;
  const auto visit = [&](const auto& self, const TermPointer& term, const Term& root) -> void {
    if (term->stored || term->cost <= 2 * kStoringCost) return;
    const Term*& earlier = first_root[term.get()];
    if (earlier != nullptr && can_share_kernel(*earlier, root)) return;
    if (earlier != nullptr && element_count(term->shape) <= root.largest_input) {
      return shared.push_back(term);
    }
    earlier = &root;
    for (const Source& source : term->sources) {
      if (source.term != nullptr) self(self, source.term, root);
    }
  };
  for (const TermPointer& root : roots) visit(visit, root, *root);
  return shared;
}

}  // namespace

std::vector<Kernel> schedule(std::span<const TermPointer> terms) {
  Scheduler scheduler(terms);
  if (terms.size() > 1) {
    for (const TermPointer& term : shared_by_kernels(terms)) scheduler.add(term);
  }
  for (const TermPointer& term : terms) scheduler.add(term);
  return std::move(scheduler).kernels();
}

std::vector<Kernel> schedule_into(const TermPointer& term, const Array& target) {
  Scheduler scheduler({&term, 1});
  scheduler.add_group({term}, &target);
  return std::move(scheduler).kernels();
}

}  // namespace hetra::fuse
