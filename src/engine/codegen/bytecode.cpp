#include "engine/codegen/bytecode.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/arithmetic.hpp"
#include "base/shape.hpp"
#include "engine/codegen/parameters.hpp"

namespace hetra::engine::codegen {
namespace {

using expr::Action;
using expr::Node;

constexpr std::size_t kMostRank = 5;
/// An extent shares 32 bits with a shift.
constexpr std::int64_t kMostElements = (1 << 27) - 1;
/// What CUDA gives a kernel that does not ask for more.
constexpr std::size_t kMostLocalBytes = std::size_t{48} << 10;

constexpr std::uint64_t halves(std::uint32_t low, std::uint32_t high) {
  return low | std::uint64_t{high} << 32;
}

constexpr std::uint64_t quarters(std::uint64_t a, std::uint64_t b, std::uint64_t c,
                                 std::uint64_t d) {
  return a | b << 16 | c << 32 | d << 48;
}

std::int64_t power_of_two_from(std::int64_t n) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(n)));
}

std::uint64_t log2(std::int64_t n) { return std::countr_zero(static_cast<std::uint64_t>(n)); }

bool writes(const Node& node) {
  return node.action == Action::store || node.action == Action::scatter;
}

/// Whether each stream's offsets, in bytes, fit in 32 bits. The extents are not above
/// `kMostElements`.
bool has_short_offsets(const plan::Space& space) {
  constexpr std::int64_t kLimit = std::int64_t{1} << 31;
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    std::int64_t reach = 0;
    for (std::size_t axis = 0; axis < space.rank(); ++axis) {
      reach += std::min(std::abs(space.stride(slot, axis)), kLimit) * (space.extents()[axis] - 1);
    }
    if (reach * size_of(space.streams()[slot].type) >= kLimit) return false;
  }
  return true;
}

std::int64_t group_size_on(Device device) {
  const std::int64_t usual = Variant(device, 0).group_size;
  // A CPU takes a group's work-items in turn, even the idle ones.
  if (device.info().has_aspect_cpu) return std::min<std::int64_t>(usual, 64);
  // OpenCL may not allow a large kernel the device's largest group.
  return device.impl().dialect == driver::Dialect::cuda ? 2 * usual : usual;
}

}  // namespace

Machine::Machine(Device device)
    : group_size(group_size_on(device)),
      cluster_size(device.impl().capabilities.cluster_size),
      bases(device.impl().dialect == driver::Dialect::cuda ? 0 : kMostBases) {
  // OpenCL promises 1 KiB of parameters and 32 KiB of local memory. A few words go to the rest of
  // the signature, and to the table of bases.
  const DeviceInfo& info = device.info();
  const std::size_t reserved = bases + 8;
  const std::size_t parameter_words = std::max<std::size_t>(info.max_parameter_size, 1024) / 16 * 2;
  const std::size_t local_words =
      std::clamp<std::size_t>(info.local_mem_size, 32 << 10, kMostLocalBytes) / 8;
  list_words = std::min(parameter_words - reserved, kMostListWords);
  register_words = std::min<std::size_t>(local_words - list_words - reserved, 32 * group_size);
}

Step::Step(const Machine& machine, const expr::Graph& graph, const plan::MapPlan& plan)
    : graph_(graph),
      space_(plan.space),
      cluster_size_(machine.cluster_size),
      length_(element_count(plan.space.extents())) {
  if (plan.by_rows || plan.in_order) return;
  items_ = lanes_ = std::min(lay_out(machine), power_of_two_from(length_));
}

Step::Step(const Machine& machine, const expr::Graph& graph, const plan::ReducePlan& plan,
           std::span<const Reduction> reductions)
    : graph_(graph),
      space_(plan.space),
      reduce_plan_(&plan),
      reduction_(reductions.data()),
      cluster_size_(machine.cluster_size),
      length_(plan.length) {
  if (reductions.size() != 1) return;
  const std::int64_t results = power_of_two_from(ceil_div(plan.results, cluster_size_));
  lanes_ = std::min(lay_out(machine) / results, power_of_two_from(length_));
  items_ = lanes_ * results;
}

std::int64_t Step::rounds() const {
  const std::int64_t sharers = reduction_ != nullptr ? lanes_ : lanes_ * cluster_size_;
  return (length_ + sharers - 1) >> log2(sharers);
}

bool Step::is_spread() const {
  return cluster_size_ > 1 &&
         (reduction_ != nullptr ? reduce_plan_->results > 1 : length_ > lanes_);
}

std::int64_t Step::lay_out(const Machine& machine) {
  const std::span<const Node> nodes = graph_.nodes();
  if (nodes.size() > kMostNodes || space_.rank() > kMostRank ||
      element_count(space_.extents()) > kMostElements || !has_short_offsets(space_) ||
      (machine.bases != 0 && space_.streams().size() >= machine.bases)) {
    return 0;
  }

  // Going backwards, a value takes a register at its last use and gives it up where it is computed.
  // All loads come first, so theirs are never given up.
  std::fill_n(registers_.begin(), nodes.size(), kUnused);
  std::uint64_t taken = 0;
  std::uint64_t ever_taken = 1;
  const auto use = [&](expr::Value value) {
    if (registers_[value] != kUnused) return;
    registers_[value] = std::countr_one(taken);
    if (nodes[value].action != Action::constant) ever_taken |= taken |= taken + 1;
  };
  if (reduction_ != nullptr) use(reduction_->value);
  for (std::size_t i = nodes.size(); i-- > 0;) {
    const Node& node = nodes[i];
    if (writes(node)) {
      registers_[i] = 0;
    } else if (registers_[i] == kUnused) {
      continue;
    }
    const bool needs_compiling =
        node.action == Action::fold || node.action == Action::search || node.action == Action::call;
    if (needs_compiling || ~ever_taken == 0) return 0;
    const bool is_wide = node.type == DType::complex128;
    if (is_wide) value_words_ = 2;
    if (node.action == Action::load) {
      ++loads_;
    } else if (node.action == Action::constant) {
      data_words_ += is_wide ? 2 : 1;
    } else {
      ++instructions_;
      if (node.has_stream()) data_words_ += record_words();
      if (!writes(node)) taken &= ~(std::uint64_t{1} << registers_[i]);
      for (std::size_t k = 0; k < node.arity; ++k) use(node.inputs[k]);
    }
  }
  if (words() > machine.list_words) return 0;

  const std::size_t item_words = std::bit_width(ever_taken) * value_words_ +
                                 (reduction_ != nullptr ? expr::kMaxStateSize / 8 : 0);
  std::int64_t items = machine.group_size;
  while (items * item_words > machine.register_words) items /= 2;
  return items;
}

bool Bytecode::has_room_for(const Step& step) const {
  return size_ + step.words() <= machine_.list_words &&
         (machine_.bases == 0 || base_count_ + step.space_.streams().size() < machine_.bases);
}

void Bytecode::clear() {
  size_ = base_count_ = 0;
  needs_ = {};
}

void Bytecode::add(const Step& step, std::int64_t clusters) {
  const expr::Graph& graph = step.graph_;
  const plan::Space& space = step.space_;
  const std::size_t rank = space.rank();
  const std::size_t record_words = step.record_words();
  std::size_t load = size_ + step.header_words();
  std::size_t data = load + step.loads_ * record_words;
  std::size_t instruction = data + step.data_words_;

  if (size_ != 0 && (last_is_spread_ || step.is_spread())) {
    words_[last_ + 2] |= quarters(0, kClusterBarrier, 0, 0);
  }
  last_ = size_;
  last_is_spread_ = step.is_spread();

  const std::int64_t groups = step.reduction_ != nullptr ? 1 : clusters * machine_.cluster_size;
  std::uint64_t* header = &words_[size_];
  header[0] = halves(step.length_, step.lanes_ * groups);
  header[1] = quarters(load, data, instruction, instruction + step.instructions_);
  header[2] = quarters(step.items_, rank, step.value_words_, 0);
  for (std::size_t axis = 1; axis < rank; ++axis) {
    const std::int64_t extent = space.extents()[axis];
    const Reciprocal reciprocal(extent);
    header[2 + rank - axis] = halves(reciprocal.shift | extent << 5, reciprocal.magic);
  }
  if (step.value_words_ == 2) needs_.add(opcode::kWideValues);

  std::array<std::uint16_t, Step::kMostNodes> operands;
  for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
    if (step.registers_[i] == Step::kUnused) continue;
    const Node& node = graph.nodes()[i];
    const auto input = [&](std::size_t k) { return k < node.arity ? operands[node.inputs[k]] : 0; };
    const auto record = [&] {
      write_record(&words_[data], space, node, 0);
      return std::exchange(data, data + record_words);
    };
    const auto emit = [&](std::uint64_t code, std::uint64_t target, std::uint64_t a,
                          std::uint64_t b) {
      words_[instruction++] = quarters(code, target, a, b);
    };
    const std::uint64_t target = operands[i] =
        machine_.list_words + step.registers_[i] * step.value_words_ * step.items_;
    switch (node.action) {
      case Action::load:
        write_record(&words_[load], space, node, target);
        load += record_words;
        break;
      case Action::constant: {
        const std::byte* bytes = graph.constant_at(node.slot).bytes.data();
        operands[i] = data;
        std::memcpy(&words_[data++], bytes, 8);
        if (node.type == DType::complex128) std::memcpy(&words_[data++], bytes + 8, 8);
        break;
      }
      case Action::cast:
      case Action::apply:
      case Action::compose: {
        const Opcode code = opcode::of(node, graph.type_of(node.inputs[0]));
        needs_.add(code);
        emit(code, target, input(0), input(1));
        break;
      }
      case Action::select:
        emit(opcode::kSelect + input(0), target, input(1), input(2));
        break;
      case Action::position:
        emit(opcode::kPosition, target, record(), 0);
        break;
      case Action::gather:
        emit(opcode::kGather + size_of(node.type), target, input(0), record());
        break;
      case Action::store:
        emit(opcode::kStore + size_of(node.type), record(), input(0), 0);
        break;
      case Action::scatter:
        emit(opcode::kScatter + size_of(node.type), record(), input(0), input(1));
        break;
      case Action::search:
      case Action::table:
      case Action::argument:
      case Action::call:
      case Action::fold:
        break;
    }
  }

  if (const Reduction* reduction = step.reduction_) {
    const Opcode reducer = opcode::of(reduction->reducer, graph.type_of(reduction->value));
    needs_.add(reducer);
    header[2] |= quarters(0, 0, 0, reducer);
    write_details(header + 2 + rank, step, operands[reduction->value]);
  }
  size_ = instruction;
}

void Bytecode::write_details(std::uint64_t* at, const Step& step, std::uint64_t operand) {
  const plan::ReducePlan& plan = *step.reduce_plan_;
  const auto& [value, reducer, divisor, results] = *step.reduction_;
  // Where a work-item's id has its lane and its result. Whichever runs along memory is lower.
  const std::uint64_t lane_bits = log2(step.lanes_);
  at[0] = plan.reduces_last ? quarters(0, lane_bits, plan.results, operand)
                            : quarters(log2(step.items_) - lane_bits, 0, plan.results, operand);
  // How far the flat index moves for each result, and for each element.
  at[1] = plan.reduces_last ? halves(plan.length, 1) : halves(1, plan.results);
  const std::uint64_t base = write_start(at + 2, results, 0);
  // A result's size, and the results of each work-group.
  at[3] = quarters(size_of(expr::result_of(reducer, step.graph_.type_of(value))), 0,
                   step.items_ >> lane_bits, base);
  std::memcpy(at + 4, divisor.bytes.data(), 8);
}

void Bytecode::write_record(std::uint64_t* at, const plan::Space& space, const Node& node,
                            std::uint64_t target) {
  const plan::Stream& stream = space.streams()[node.slot];
  const std::span<const std::int64_t> strides = space.strides(node.slot);
  const std::int64_t size = stream.has_memory() ? size_of(stream.type) : 1;
  const auto stride = [&](std::size_t from_last) -> std::uint32_t {
    return from_last < strides.size() ? strides[strides.size() - 1 - from_last] * size : 0;
  };
  const std::uint64_t base = write_start(at, stream.base, (stream.offset + node.shift) * size);
  at[1] = quarters(stride(0), 0, target, base);
  for (std::size_t pair = 0; pair < strides.size() / 2; ++pair) {
    at[2 + pair] = halves(stride(2 * pair + 1), stride(2 * pair + 2));
  }
}

std::uint64_t Bytecode::write_start(std::uint64_t* at, const std::byte* base, std::int64_t offset) {
  *at = offset;
  if (machine_.bases == 0 || base == nullptr) {
    *at += reinterpret_cast<std::uintptr_t>(base);
    return 0;
  }
  const std::size_t number = std::ranges::find(bases(), base) - bases().begin();
  if (number == base_count_) bases_[base_count_++] = base;
  return number + 1;
}

}  // namespace hetra::engine::codegen
