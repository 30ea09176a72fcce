#include "fuse/schedule.hpp"

#include <algorithm>
#include <unordered_map>

#include "array/access.hpp"
#include "fuse/lowering.hpp"

namespace hetra::fuse {
namespace {

using Terms = std::vector<TermPointer>;
using Remedy = Obstacle::Remedy;

/// A longer reduction of plain elements is faster as a loop than unrolled.
constexpr std::int64_t kAlwaysUnrolled = 4;

bool needs_reducing_kernel(const Term& term) {
  return term.keeps_loop || term.length > (term.level > 0 ? kShortAxis : kAlwaysUnrolled);
}

Frame frame_of(const Term& term) {
  if (!term.reduces || !needs_reducing_kernel(term)) return {term.shape, {}};
  Frame frame{term.extents, {}};
  for (std::size_t axis = 0; axis < term.extents.size(); ++axis) {
    frame.reduced[axis] = term.extents[axis] != term.shape[axis];
  }
  return frame;
}

bool can_share_kernel(const Term& a, const Term& b) {
  if (a.queue != b.queue || a.shape != b.shape) return false;
  if (!needs_reducing_kernel(a)) return !needs_reducing_kernel(b);
  return needs_reducing_kernel(b) && a.extents == b.extents && a.level == b.level;
}

template <class Submit>
void run(const Queue& queue, const Lowering& kernel, const Submit& submit) {
  runtime::use_blocks(queue.impl(), kernel.blocks, [&] { submit(engine::engine_for(queue)); });
}

/// Also for reductions whose graph folds along their rows, which then fold too.
void run_map(const Terms& roots, const Frame& frame, Lowering& kernel, const Array* target) {
  std::vector<Array> results;
  for (const TermPointer& root : roots) {
    results.push_back(target != nullptr ? *target : root->allocate(root->strides));
  }
  std::size_t lead = 0;
  for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
    auto& [root, at, value] = kernel.outputs[i];
    if (frame.reduced.any()) {
      value = kernel.graph.fold(root->folding.reducer, value, root->folding.divisor);
    }
    lead = kernel.store(results[i % roots.size()], at, value);
  }
  const plan::MapPlan plan = kernel.folded_axis
                                 ? plan::plan_rows(kernel.space, lead, *kernel.folded_axis)
                                 : plan::plan_map(kernel.space, lead);
  const Queue& queue = roots[0]->queue;
  run(queue, kernel, [&](const engine::Engine& engine) { engine.map(queue, kernel.graph, plan); });
  for (std::size_t i = 0; i < roots.size(); ++i) roots[i]->keep(std::move(results[i]));
}

/// Does nothing, and says so, if a guest does not fit the kernel. That is then spoilt.
bool run_reductions(const Terms& roots, const Frame& frame, Lowering& kernel,
                    std::span<const Guest> guests) {
  SmallVector<Term*, 8> all;
  for (const TermPointer& root : roots) all.push_back(root.get());
  SmallVector<expr::Value, 4> guest_values;
  for (const Guest& guest : guests) {
    guest_values.push_back(kernel.lower(guest));
    if (kernel.obstacle || kernel.folded_axis) return false;
    all.push_back(guest.term.get());
  }
  const bool keeps_order = std::ranges::any_of(
      all, [](const Term* root) { return expr::gives_position(root->folding.reducer); });
  const plan::ReducePlan plan = plan::plan_reduce(kernel.space, frame.reduced, keeps_order);
  // The results of each unrolled index lie together.
  Dims order;
  for (std::int64_t axis = 0; axis < std::ssize(frame.extents); ++axis) {
    if (frame.unrolled[axis] || frame.reduced[axis]) order.push_back(axis);
  }
  for (const std::int64_t axis : plan.result_order) {
    if (!frame.unrolled[axis]) order.push_back(axis);
  }
  const Dims strides = dense_strides(roots[0]->shape, order);

  std::vector<Array> results;
  std::vector<engine::Reduction> reductions;
  const auto reduce = [&](std::size_t number, expr::Value value, std::int64_t first) {
    const Term& root = *all[number];
    reductions.push_back({value, root.folding.reducer, root.folding.divisor,
                          address_of(results[number]) + first * size_of(root.type)});
  };
  for (const TermPointer& root : roots) results.push_back(root->allocate(strides));
  for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
    const std::int64_t first = static_cast<std::int64_t>(i / roots.size()) * plan.results;
    reduce(i % roots.size(), kernel.outputs[i].value, first);
  }
  for (std::size_t i = 0; i < guests.size(); ++i) {
    Dims guest_strides;
    for (const std::int64_t axis : guests[i].axes) {
      guest_strides.push_back(axis >= 0 ? strides[axis] : 1);
    }
    results.push_back(guests[i].term->allocate(guest_strides));
    reduce(roots.size() + i, guest_values[i], 0);
  }
  const Queue& queue = roots[0]->queue;
  run(queue, kernel,
      [&](const engine::Engine& engine) { engine.reduce(queue, kernel.graph, plan, reductions); });
  for (std::size_t i = 0; i < all.size(); ++i) all[i]->keep(std::move(results[i]));
  return true;
}

class Scheduler {
 public:
  explicit Scheduler(std::span<const TermPointer> wanted) : wanted_(wanted.begin(), wanted.end()) {
    const std::uint64_t search = new_search();
    for (const TermPointer& term : wanted) note_reductions(term, search);
  }

  /// Stores `term`, and with it whichever other wanted terms can share its kernel.
  void store(const TermPointer& term) {
    if (term->stored) return;
    const engine::Limits limits = engine::limits_of(term->queue);
    const std::int64_t most = needs_reducing_kernel(*term) ? limits.reductions : limits.stores;
    const bool is_wanted = std::ranges::count(wanted_, term) != 0;
    Terms roots{term};
    for (const TermPointer& other : wanted_) {
      if (is_wanted && !other->stored && std::ssize(roots) < most &&
          std::ranges::count(roots, other) == 0 && std::ranges::count(under_way_, other) == 0 &&
          can_share_kernel(*term, *other)) {
        roots.push_back(other);
      }
    }
    under_way_.insert(under_way_.end(), roots.begin(), roots.end());
    store_together(roots, nullptr);
  }

  void store_together(Terms roots, const Array* target) {
    Frame frame = frame_of(*roots[0]);
    for (bool takes_guests = true;;) {
      std::erase_if(roots, [](const TermPointer& root) { return root->stored.has_value(); });
      if (roots.empty()) return;
      Lowering kernel(roots, frame);
      if (!kernel.obstacle) {
        if (!frame.reduced.any() || kernel.folded_axis) {
          return run_map(roots, frame, kernel, target);
        }
        std::vector<Guest> guests;
        if (std::exchange(takes_guests, false)) guests = guests_for(*roots[0], frame, kernel);
        if (run_reductions(roots, frame, kernel, guests)) return;
        continue;
      }
      const auto& [remedy, term, axes] = *kernel.obstacle;
      if (remedy == Remedy::split) {
        const auto middle = roots.begin() + std::ssize(roots) / 2;
        store_together({roots.begin(), middle}, nullptr);
        roots.erase(roots.begin(), middle);
      } else if (remedy == Remedy::unroll) {
        frame.unrolled |= axes;
      } else if (remedy == Remedy::roll) {
        frame = {frame.extents, frame.reduced, {}, false};
      } else {
        term->keeps_loop |= remedy == Remedy::keep_loop;
        store(term);
      }
    }
  }

 private:
  std::vector<Guest> guests_for(const Term& root, const Frame& frame,
                                const Lowering& kernel) const {
    std::vector<Guest> guests;
    if (!frame.unrolled.any()) return guests;
    const auto room = engine::limits_of(root.queue).reductions - std::ssize(kernel.outputs);
    for (const TermPointer& other : wanted_) {
      // Reductions of one level do not depend on each other.
      if (std::ssize(guests) >= room || other->stored || other->queue != root.queue ||
          !needs_reducing_kernel(*other) || other->level != root.level ||
          std::ranges::count(under_way_, other) + std::ranges::count(guests, other, &Guest::term) !=
              0) {
        continue;
      }
      if (auto guest = Guest::of(other, frame)) guests.push_back(std::move(*guest));
    }
    return guests;
  }

  /// Long reductions over one space are cheaper together.
  void note_reductions(const TermPointer& term, std::uint64_t search) {
    if (term->stored || std::exchange(term->searched, search) == search) return;
    if (term->length > kShortAxis) wanted_.push_back(term);
    for (const Source& source : term->sources) {
      if (source.term != nullptr && term->level > 0) note_reductions(source.term, search);
    }
  }

  Terms wanted_;
  Terms under_way_;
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

void store(std::span<const TermPointer> terms) {
  Scheduler scheduler(terms);
  if (terms.size() > 1) {
    for (const TermPointer& term : shared_by_kernels(terms)) scheduler.store(term);
  }
  for (const TermPointer& term : terms) scheduler.store(term);
}

Array value_of(const TermPointer& term) {
  const std::optional<Array>& stored = term->stored;
  while (!stored) store({&term, 1});
  return *stored;
}

void store_into(const TermPointer& term, const Array& target) {
  Scheduler({&term, 1}).store_together({term}, &target);
}

}  // namespace hetra::fuse
