#pragma once

#include <memory>
#include <span>

#include "base/immovable.hpp"
#include "engine/engine.hpp"

namespace hetra::engine {

/// Runs maps and reductions on one queue, in order. On a device it may hold small ones back, so
/// that a run of them costs one launch. Their memory must stay allocated until it is `empty` again.
///
/// A call that throws has not taken its own plan, and has lost none of the earlier ones.
class Batch : Immovable {
 public:
  Batch();
  ~Batch();

  void map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan);
  void reduce(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
              std::span<const Reduction> reductions);
  /// Launches what is held back.
  void flush(const Queue& queue);
  bool empty() const;

 private:
  class OnDevice;

  /// Null on the host.
  OnDevice* on_device(const Queue& queue);

  std::unique_ptr<OnDevice> on_device_;
};

}  // namespace hetra::engine
