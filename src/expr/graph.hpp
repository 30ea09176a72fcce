#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>

#include "expr/reducers.hpp"
#include "hetra/detail/op.hpp"
#include "hetra/scalar.hpp"
#include "hetra/small_vector.hpp"

namespace hetra::expr {

/// A node's place in its graph.
using Value = std::uint16_t;

enum class Action : std::uint8_t {
  load,      ///< An element of the memory operand `slot`.
  position,  ///< The int64 offset of operand `slot`, which has strides but no memory.
  constant,  ///< Constant `slot`. Kernels take it as an argument.
  cast,      ///< A C conversion between real types; float16 to and from float32, and from float64.
  apply,     ///< `op`, on inputs of one type that it has a body for.
  select,    ///< The second input where the first is true, else the third.
  compose,   ///< A complex number from two real ones.
  store,     ///< Writes its input to the memory operand `slot`.
  gather,    ///< The element of operand `slot`, whose strides are zero, at the int64 offset given.
  scatter,   ///< Writes its second input to such an element, unless the offset is `kNowhere`.
  search,    ///< How many of the first elements of such an operand, which is sorted, compare by
             ///< `op` with the first input. The second is the operand's length.
  table,     ///< Passes such an operand to a `call`, with its length, the first input.
  argument,  ///< Passes its first input likewise. For both, a second is the argument before.
  call,      ///< One `output` of the user's function `slot`. Its input is the last argument.
  fold,  ///< `reducer` over its first input along the whole last axis. The second is the divisor.
};

inline constexpr std::array kActionNames{"load",   "position", "constant", "cast",   "apply",
                                         "select", "compose",  "store",    "gather", "scatter",
                                         "search", "table",    "argument", "call",   "fold"};
static_assert(kActionNames.size() == static_cast<std::size_t>(Action::fold) + 1);

inline constexpr std::int64_t kNowhere = std::numeric_limits<std::int64_t>::min();

/// Any byte but zero is true in memory, while bodies count on 0 and 1, so bools are read as bytes.
constexpr DType as_stored(DType type) { return type == DType::boolean ? DType::uint8 : type; }

struct Node {
  Action action;
  DType type;
  Op op = {};
  std::uint8_t arity = 0;
  std::array<Value, 3> inputs = {};
  std::uint16_t slot = 0;
  /// For a load, how many elements beyond its stream's place it reads.
  std::uint16_t shift = 0;
  Reducer reducer = {};
  std::uint8_t output = 0;

  bool has_stream() const {
    return action == Action::load || action == Action::position ||
           (action >= Action::store && action <= Action::table);
  }
  /// Equal for two nodes exactly when they generate the same code.
  std::uint64_t key() const;
};

/// What a user's function is given for one parameter.
struct Argument {
  /// For a table, its length.
  Value value;
  /// The slot of a table, an operand as for `gather`.
  std::optional<std::size_t> table = std::nullopt;
};

/// What is computed for each element, as a list in which every node follows its inputs.
///
/// The builders reduce their arguments to the few primitive forms above, so that the rules for
/// float16, complex numbers and stray bool bytes stand here and not in each engine.
class Graph {
 public:
  Value load(DType type, std::size_t slot);
  Value position(std::size_t slot);
  Value constant(const Scalar& value, DType type);
  Value constant(const Element& value, DType type);
  Value cast(Value value, DType type) {
    return type_of(value) == type ? value : convert(value, type);
  }
  /// Converts the inputs to `type`, and runs `op` in it.
  Value apply(Op op, DType type, std::span<const Value> inputs);
  Value apply(Op op, DType type, std::initializer_list<Value> inputs) {
    return apply(op, type, std::span(inputs.begin(), inputs.size()));
  }
  /// `op` on a value and a number, in the value's type.
  Value apply(Op op, Value value, const Scalar& number) {
    return apply(op, type_of(value), {value, constant(number, type_of(value))});
  }
  /// Converts both alternatives to `type`.
  Value select(Value condition, DType type, Value if_true, Value if_false);
  void store(Value value, std::size_t slot);
  /// Also runs for some elements beyond the space, so no inputs may give an offset out of bounds.
  Value gather(DType type, std::size_t slot, Value offset);
  void scatter(Value value, std::size_t slot, Value offset);
  /// `op` is `less` or `less_equal`, in the order of sorting. The operand has the type of `value`,
  /// of 4 bytes or more.
  Value search(Op op, Value value, std::size_t slot, std::int64_t length);
  Value fold(Reducer reducer, Value value, const Element& divisor);
  /// Adds the arguments and then the outputs, all in a row, and returns the first output. The
  /// values have the types of the function's parameters.
  Value call(std::uint16_t function, std::span<const Argument> arguments);
  /// Adds a node that is already primitive, such as one of another graph.
  [[gnu::always_inline]] Value add(const Node& node) {
    nodes_.emplace_back(node.action, node.type, node.op, node.arity, node.inputs[0], node.inputs[1],
                        node.inputs[2], node.slot, node.shift, node.reducer, node.output);
    return static_cast<Value>(nodes_.size() - 1);
  }

  /// About how many additions it costs, loads and stores aside.
  std::int64_t cost() const;
  /// Whether it calls a user's function, which only a generated kernel can do. That is never run on
  /// elements beyond the space, since it might loop for ever on them.
  bool has_calls() const;
  /// Whether such a function has a loop, and so may take any time.
  bool has_loops() const;
  std::size_t constant_count() const { return constants_.size(); }
  DType type_of(Value value) const { return nodes_[value].type; }
  std::span<const Node> nodes() const { return nodes_; }
  std::span<const Element> constants() const { return constants_; }
  const Element& constant_at(std::size_t slot) const { return constants_[slot]; }

 private:
  /// `cast`, to another type.
  Value convert(Value value, DType type);
  Value add_cast(Value value, DType type);
  Value cast_to_integer(Value value, DType type);
  Value cast_complex(Value value, DType type);

  SmallVector<Node, 12> nodes_;
  SmallVector<Element, 4> constants_;
};

}  // namespace hetra::expr
