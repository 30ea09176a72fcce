#include "fuse/schedule.hpp"

#include <algorithm>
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

bool is_small_reduction(const Term& term) { return term.keeps_loop && !term.may_specialise(); }

/// Whether it is a long reduction above more of them than a softmax has, as in a loop.
bool is_in_chain(const Term& term) { return term.length > kShortAxis && term.reduction_depth >= 2; }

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

  std::span<Term* const> wanted() const { return wanted_; }

  /// Lowering would find each of these in its way, and have to start again.
  void add_small_reductions() {
    for (Term* const term : wanted_) {
      if (is_small_reduction(*term)) add(term);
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

/// Finds the costly terms that two kernels would each compute, and that are small enough to store.
/// Otherwise each turn of a loop that has a reduction would compute all the earlier turns again.
class SharedTerms {
 public:
  explicit SharedTerms(const engine::Limits& limits) : limits_(limits) {}

  /// Whether the term is a reduction that no other kernel is likely to take in.
  bool has_own_kernel(const Term& term) const {
    return term.keeps_loop || is_in_chain(term) ||
           (term.length > kShortAxis && (!term.row_axis || term.length > limits_.row_length));
  }

  /// The shared terms, each after those that it reads.
  Terms beneath(Terms roots) && {
    sort_by_depth(roots);
    for (Term* const root : roots) visit(*root, *root);
    sort_by_depth(shared_);
    return std::move(shared_);
  }

 private:
  /// Stable, and with no allocation.
  static void sort_by_depth(Terms& terms) {
    for (auto* at = terms.begin(); at != terms.end(); ++at) {
      std::rotate(std::ranges::upper_bound(terms.begin(), at, (*at)->depth, {}, &Term::depth), at,
                  at + 1);
    }
  }

  bool is_stored(const Term& term) const {
    return has_own_kernel(term) || contains(shared_, &term);
  }

  void visit(Term& term, const Term& root) {
    if (term.cost <= kTrivialCost || (&term != &root && is_stored(term))) return;
    if (std::exchange(term.last_walk, walk_) == walk_) {
      if (can_share_kernel(*term.first_root, root)) return;
      if (term.size <= root.largest_input || !term.is_traced) {
        const double most = most_recomputed(term, root);
        if (cost_of(term, most) > most) shared_.push_back(&term);
        return;
      }
    }
    term.first_root = &root;
    for (std::size_t slot = 0; slot < term.sources.size(); ++slot) {
      if (Term* const input = term.pending_input(slot)) visit(*input, root);
    }
  }

  /// The highest cost at which the kernel of `root` had better compute the term again.
  double most_recomputed(const Term& term, const Term& root) const {
    const bool is_stored_anyway = term.first_root == &term && has_own_kernel(root);
    // A small reduction of stored values needs no kernel compiled for it.
    const bool is_small = is_small_reduction(*term.first_root) || is_small_reduction(root);
    const bool must_be_trivial = is_stored_anyway || is_small || is_in_chain(root);
    return must_be_trivial ? kTrivialCost : 2 * limits_.storing_cost;
  }

  /// What computing an element from stored terms costs. The count stops once it is above `most`.
  double cost_of(const Term& term, double most) const {
    if (term.reduces) return term.cost;
    double cost = std::max(static_cast<double>(term.graph.cost()), 1.0);
    for (std::size_t slot = 0; slot < term.sources.size() && cost <= most; ++slot) {
      const Term* const input = term.pending_input(slot);
      if (input != nullptr && !is_stored(*input)) cost += cost_of(*input, most - cost);
    }
    return cost;
  }

  const engine::Limits& limits_;
  const std::uint64_t walk_ = new_walk();
  Terms shared_;
};

}  // namespace

void schedule(std::span<Term* const> definitions, Term* write, const engine::Limits& limits,
              std::vector<Kernel>& kernels) {
  Terms roots(definitions);
  if (write != nullptr) roots.push_back(write);
  Scheduler scheduler(definitions, limits, kernels);
  const std::uint64_t walk = new_walk();
  for (Term* const term : roots) scheduler.want_long_reductions(*term, walk);
  SharedTerms shared(limits);
  for (Term* const term : scheduler.wanted()) {
    if (shared.has_own_kernel(*term) && !contains(roots, term)) roots.push_back(term);
  }
  if (roots.size() > 1) {
    for (Term* const term : std::move(shared).beneath(std::move(roots))) {
      if (term != write) scheduler.add(term);
    }
  }
  scheduler.add_small_reductions();
  if (write != nullptr) return scheduler.add_with_write(definitions, *write);
  for (Term* const term : definitions) scheduler.add(term);
}

}  // namespace hetra::fuse
