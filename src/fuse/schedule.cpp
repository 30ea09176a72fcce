#include "fuse/schedule.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "fuse/lower.hpp"
#include "fuse/unrolling.hpp"

namespace hetra::fuse {
namespace {

using Remedy = Obstacle::Remedy;

/// A reduction with no other beneath it is faster as a loop than unrolled, if it is longer than
/// this.
constexpr std::int64_t kAlwaysUnrolled = 4;

bool contains(std::span<Term* const> terms, const Term* term) {
  return std::ranges::find(terms, term) != terms.end();
}

/// Whether the term will be in memory when the next kernel runs.
bool is_available(const Term* term) { return term->state != Term::State::pending; }

bool needs_reducing_kernel(const Term& term) {
  if (term.length == 1) return false;
  // With nothing to fuse, it runs as it would have at once.
  if (term.depth == 0 && !term.is_traced) return true;
  return term.keeps_loop || term.length > (term.reduction_depth > 0 ? kShortAxis : kAlwaysUnrolled);
}

LoopNest loops_of(const Term& term) {
  const bool reduces = needs_reducing_kernel(term);
  LoopNest loops{.extents = reduces ? term.extents() : term.shape,
                 .reduced = {},
                 .may_unroll = term.may_specialise()};
  for (std::size_t axis = 0; axis < term.shape.size(); ++axis) {
    loops.reduced[axis] = loops.extents[axis] != term.shape[axis];
  }
  return loops;
}

/// Reductions of one depth cannot depend on each other, so one kernel can compute them.
bool can_share_kernel(const Term& a, const Term& b) {
  if (a.shape != b.shape) return false;
  if (!needs_reducing_kernel(a)) return !needs_reducing_kernel(b);
  return needs_reducing_kernel(b) && a.extents() == b.extents() &&
         a.reduction_depth == b.reduction_depth;
}

class Scheduler {
 public:
  Scheduler(std::span<Term* const> wanted, const engine::Limits& limits,
            std::vector<Kernel>& kernels)
      : limits_(limits), wanted_(wanted), kernels_(kernels) {}

  /// Adds the long reductions at and beneath `term` to the wanted terms, so that those over one
  /// space share a kernel, as the two in `mean(x) * max(x)` do.
  void want_long_reductions(Term& term, std::uint64_t walk) {
    if (std::exchange(term.last_walk, walk) == walk) return;
    for (std::size_t slot = 0; slot < term.sources.size() && term.reduction_depth > 0; ++slot) {
      if (Term* const input = term.pending_input(slot)) want_long_reductions(*input, walk);
    }
    if (term.length > kShortAxis || term.keeps_loop) wanted_.push_back(&term);
  }

  /// Lowering would find each of these in its way, and have to start again.
  void add_small_reductions() {
    for (Term* const term : wanted_) {
      if (term->keeps_loop && !term->may_specialise()) add(term);
    }
  }

  /// Schedules `term`, and with it whichever other wanted terms can share its kernel.
  void add(Term* term) {
    if (is_available(term)) return;
    Terms roots{term};
    if (contains(wanted_, term)) gather_companions(*term, roots);
    grouped_.append(roots);
    add_group(std::move(roots));
  }

  /// Schedules the definitions and then the write, in whose kernel are those that can share it.
  void add_with_write(std::span<Term* const> definitions, Term& write) {
    if (Term* const earlier = write.target->definition) add(earlier);
    Terms roots;
    for (Term* const term : definitions) {
      if (can_share_kernel(write, *term) && std::ssize(roots) + 1 < limits_.stores) {
        roots.push_back(term);
      }
    }
    grouped_.append(roots);
    for (Term* const term : definitions) {
      if (!contains(roots, term)) add(term);
    }
    roots.push_back(&write);
    add_group(std::move(roots));
  }

 private:
  void gather_companions(const Term& term, Terms& roots) const {
    const std::int64_t most = needs_reducing_kernel(term) ? limits_.reductions : limits_.stores;
    for (Term* const other : wanted_) {
      if (std::ssize(roots) < most && !is_available(other) && !contains(roots, other) &&
          !contains(grouped_, other) && can_share_kernel(term, *other)) {
        roots.push_back(other);
      }
    }
  }

  /// Lowers the roots again and again, removing one obstacle each time, until they make a kernel.
  /// Removing one may schedule other kernels, which then come first.
  void add_group(Terms&& roots) {
    FusionGroup group{.loops = loops_of(*roots.back()), .roots = std::move(roots)};
    for (bool takes_siblings = true;;) {
      erase_where(group.roots, is_available);
      if (group.roots.empty()) return;
      group.siblings = takes_siblings ? siblings_of(group) : std::vector<Sibling>();
      const std::optional<Obstacle> obstacle = lower(group, limits_, kernels_);
      if (!obstacle) {
        for (Term* const result : kernels_.back().results) result->state = Term::State::scheduled;
        return;
      }
      switch (obstacle->remedy) {
        case Remedy::keep_loop:
          obstacle->term->keeps_loop = true;
          [[fallthrough]];
        case Remedy::store_term:
          add(obstacle->term);
          break;
        case Remedy::unroll_axes:
          group.loops.unrolled |= obstacle->axes;
          break;
        case Remedy::stop_unrolling:
          group.loops.unrolled.reset();
          group.loops.may_unroll = false;
          break;
        case Remedy::split_roots:
          add_group(Terms(std::span(group.roots).first(group.roots.size() / 2)));
          break;
        case Remedy::drop_siblings:
          takes_siblings = false;
          break;
      }
    }
  }

  /// The wanted reductions that can join the group's kernel, as many as it has room for.
  std::vector<Sibling> siblings_of(const FusionGroup& group) const {
    std::vector<Sibling> siblings;
    if (group.loops.reduced.none() || group.loops.unrolled.none()) return siblings;
    const Term& root = *group.roots[0];
    const std::int64_t room = limits_.reductions - std::ssize(group.roots) * group.loops.copies();
    for (Term* const other : wanted_) {
      if (std::ssize(siblings) >= room || is_available(other) || !needs_reducing_kernel(*other) ||
          other->reduction_depth != root.reduction_depth || contains(grouped_, other) ||
          std::ranges::count(siblings, other, &Sibling::term) != 0) {
        continue;
      }
      if (auto sibling = Sibling::of(other, group.loops)) siblings.push_back(std::move(*sibling));
    }
    return siblings;
  }

  const engine::Limits& limits_;
  /// The terms that are worth storing as soon as some kernel has room for them.
  Terms wanted_;
  /// The terms that are roots of some group, whether or not that has its kernel yet.
  Terms grouped_;
  std::vector<Kernel>& kernels_;
};

/// The costly terms that two kernels would each compute, and that are small enough to store.
Terms shared_by_kernels(std::span<Term* const> roots, double storing_cost) {
  Terms shared;
  std::unordered_map<const Term*, const Term*> first_root;
  const auto visit = [&](const auto& self, Term& term, const Term& root) -> void {
    if (term.cost <= 2 * storing_cost) return;
    const Term*& earlier = first_root[&term];
    if (earlier != nullptr && can_share_kernel(*earlier, root)) return;
    if (earlier != nullptr && (term.size <= root.largest_input || !term.is_traced)) {
      return shared.push_back(&term);
    }
    earlier = &root;
    for (std::size_t slot = 0; slot < term.sources.size(); ++slot) {
      if (Term* const input = term.pending_input(slot)) self(self, *input, root);
    }
  };
  for (Term* const root : roots) visit(visit, *root, *root);
  return shared;
}

}  // namespace

void schedule(std::span<Term* const> definitions, Term* write, const engine::Limits& limits,
              std::vector<Kernel>& kernels) {
  Terms roots(definitions);
  if (write != nullptr) roots.push_back(write);
  Scheduler scheduler(definitions, limits, kernels);
  const std::uint64_t walk = new_walk();
  for (Term* const term : roots) scheduler.want_long_reductions(*term, walk);
  if (roots.size() > 1) {
    for (Term* const term : shared_by_kernels(roots, limits.storing_cost)) {
      if (term != write) scheduler.add(term);
    }
  }
  scheduler.add_small_reductions();
  if (write != nullptr) return scheduler.add_with_write(definitions, *write);
  for (Term* const term : definitions) scheduler.add(term);
}

}  // namespace hetra::fuse
