#include "engine/host/jit/loop.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/host/scratch.hpp"
#include "hetra/dims.hpp"

namespace hetra::engine::host::jit {

std::shared_ptr<const Loop> Loop::load(const Description& description, const MachineCode& code) {
  std::optional<ExecutablePages> pages = ExecutablePages::holding(code.bytes);
  return pages ? std::make_shared<Loop>(description, code, std::move(*pages)) : nullptr;
}

Loop::Loop(const Description& description, const MachineCode& code, ExecutablePages pages)
    : pages_(std::move(pages)), frame_bytes_(code.frame_bytes), can_repeat_(code.can_repeat) {
  for (const expr::Node& node : description.nodes) {
    if (node.action == expr::Action::store) outputs_.push_back(node.slot);
    reach_ = std::max(reach_, node.shift * size_of(node.type));
  }
}

bool Loop::is_in_place(std::span<const Operand> operands) const {
  for (const std::size_t output : outputs_) {
    for (std::size_t slot = 0; slot < operands.size(); ++slot) {
      const std::int64_t gap = operands[output].start - operands[slot].start;
      if (slot != output && gap >= 0 && gap <= reach_) return true;
    }
  }
  return false;
}

void Loop::run(std::span<const Operand> operands, std::span<const std::int64_t> extents,
               const Element* constants) const {
  auto* const frame = reinterpret_cast<Frame*>(scratch<Frame>(frame_bytes_));
  auto* const cursors = reinterpret_cast<Frame::Cursor*>(frame + 1);
  const std::size_t last = extents.size() - 1;
  frame->columns = extents[last];
  frame->constants = constants;
  frame->may_repeat = can_repeat_ && !is_in_place(operands) ? 1 : 0;
  // The code walks the last two axes.
  const auto run_matrix = [&](const auto& offset_of) {
    frame->rows = last > 0 ? extents[last - 1] : 1;
    for (std::size_t slot = 0; slot < operands.size(); ++slot) {
      const auto& [start, strides, size] = operands[slot];
      cursors[slot] = {start + offset_of(strides) * size, last > 0 ? strides[last - 1] * size : 0,
                       strides[last] * size};
    }
    reinterpret_cast<void (*)(Frame*)>(pages_.data())(frame);
  };
  if (last < 2) return run_matrix([](const std::int64_t*) { return 0; });

  Dims index(last - 1, 0);
  for (bool has_more = true; has_more;) {
    run_matrix([&](const std::int64_t* strides) {
      return std::inner_product(index.begin(), index.end(), strides, std::int64_t{0});
    });
    has_more = false;
    for (std::size_t axis = index.size(); !has_more && axis-- > 0;) {
      has_more = ++index[axis] < extents[axis];
      if (!has_more) index[axis] = 0;
    }
  }
}

}  // namespace hetra::engine::host::jit
