#include "hetra/elementwise_kernel.hpp"

#include <algorithm>
#include <utility>

#include "array/computation.hpp"
#include "base/hash.hpp"
#include "base/once_map.hpp"
#include "base/text.hpp"
#include "base/tokens.hpp"
#include "engine/engine.hpp"
#include "engine/host_engine.hpp"
#include "expr/ops.hpp"
#include "expr/user_function.hpp"
#include "ops/elementwise/kernel_signature.hpp"

namespace hetra {
namespace {

using expr::Value;
using Operands = std::span<const Operand>;
using Role = expr::UserFunction::Role;
using Types = KernelSignature::Types;

/// A call with more runs at once. If its arguments are too large for the device, that is then the
/// call's own error.
constexpr std::size_t kMostDeferredArguments = 16;

bool mentions(const expr::UserFunction& function, std::string_view words) {
  const auto is_one = [&](const Token& token) { return is_one_of(token.text, words); };
  return std::ranges::any_of(tokenize(function.body), is_one) ||
         std::ranges::any_of(tokenize(function.preamble), is_one);
}

/// Numbers alone go to the default device.
std::pair<Queue, UsmKind> placement_of(Operands arguments) {
  if (std::ranges::none_of(arguments, &Operand::array)) return {Queue::cached(), UsmKind::device};
  const auto [queue, kind] = place(arguments);
  return {queue, kind};
}

}  // namespace

class ElementwiseKernel::Impl {
 public:
  Impl(std::string_view inputs, std::string_view outputs, std::string_view body,
       const ElementwiseKernelOptions& options)
      : signature(options.name, inputs, outputs),
        untyped_{.name = std::string(options.name),
                 .preamble = plain_text(options.preamble),
                 .body = plain_text(body),
                 .parameters = {},
                 .placeholders = {},
                 .contracts = options.fma},
        uses_index_(mentions(untyped_, "i") && !signature.has("i")),
        uses_size_(mentions(untyped_, "_ind")) {
    untyped_.has_loop = mentions(untyped_, "for goto while");
  }

  std::vector<Array> call(Operands arguments, std::optional<std::int64_t> size) {
    const auto [queue, kind] = placement_of(arguments);
    const Types types = signature.resolve(arguments, has_fp64(queue));
    for (const DType type : types) check_supported(queue, type);
    const Dims shape = shape_of(arguments, size);
    std::vector<Array> outputs;
    for (const Operand& given : arguments.subspan(signature.inputs)) {
      check_out(*given.array(), queue, shape, given.dtype());
      outputs.push_back(*given.array());
    }
    const expr::FunctionId function = functions_.get(types, [&] { return typed(types); });
    engine::check_function(queue, function);

    const std::vector<Array> tables = tables_of(arguments, types, outputs, shape);
    Computation computation(queue, shape);
    const Value first = add_call(computation, function, arguments, types, tables, shape);
    const Dims axes = computation.memory_order();
    for (std::size_t i = arguments.size(); i < types.size(); ++i) {
      outputs.push_back(computation.allocate(kind, types[i], shape, axes));
    }
    // Pending work has one write to a kernel, so several arrays that were given are written now.
    const bool writes_several = arguments.size() > signature.inputs + 1;
    const bool may_defer = !engine::uses_host_engine(queue.device()) && !untyped_.contracts &&
                           !writes_several && types.size() <= kMostDeferredArguments;
    computation.write_outputs(outputs, first, may_defer);
    return outputs;
  }

  const KernelSignature signature;

 private:
  struct TypesHash {
    std::size_t operator()(const Types& types) const { return stable_hash(types); }
  };

  Dims shape_of(Operands arguments, std::optional<std::int64_t> size) const {
    std::optional<Dims> shape;
    bool has_table = false;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      has_table |= signature.parameters[i].is_raw;
      if (arguments[i].array() == nullptr || signature.parameters[i].is_raw) continue;
      broadcast_with(shape ? *shape : shape.emplace(), arguments[i].array()->shape());
    }
    if (shape && size) {
      fail(Errc::value, "the arrays give the kernel '", signature.kernel, "' its shape, ", *shape,
           "; leave out size");
    }
    if (!shape && !size && has_table) {
      fail(Errc::value, "all the arrays of the kernel '", signature.kernel,
           "' are raw, so none gives its shape; pass size");
    }
    Dims result = size ? Dims{*size} : shape.value_or(Dims{});
    check_shape(result, 1);
    return result;
  }

  expr::FunctionId typed(const Types& types) const {
    expr::UserFunction function = untyped_;
    for (std::size_t i = 0; i < types.size(); ++i) {
      const auto& [name, type_name, type, is_raw] = signature.parameters[i];
      const Role role = i >= signature.inputs ? Role::output : is_raw ? Role::table : Role::input;
      function.parameters.emplace_back(name, expr::computed_as(types[i]), role);
      if (!type) function.placeholders[type_name] = expr::computed_as(types[i]);
    }
    if (uses_index_) function.parameters.emplace_back("i", DType::int64, Role::builtin);
    if (uses_size_) {
      function.parameters.emplace_back(expr::kSizeBuiltin, DType::int64, Role::builtin);
    }
    return expr::intern(function);
  }

  /// The raw arguments, each in C order, of the type that the body has, and apart from the outputs.
  std::vector<Array> tables_of(Operands arguments, const Types& types,
                               std::span<const Array> outputs, const Dims& shape) const {
    std::vector<Array> tables;
    for (std::size_t i = 0; i < signature.inputs; ++i) {
      if (!signature.parameters[i].is_raw) continue;
      Array table = asarray(*arguments[i].array(), {.dtype = types[i]});
      if (table.size() == 0 && element_count(shape) != 0) {
        fail(Errc::index, signature.parameters[i].name, " of the kernel '", signature.kernel,
             "' is raw and empty, so it has nothing to index; pass at least one element");
      }
      table = asarray(table, {.dtype = expr::computed_as(types[i]), .order = Order::c});
      for (const Array& output : outputs) table = apart_from(table, output);
      tables.push_back(std::move(table));
    }
    return tables;
  }

  /// Returns the first output.
  Value add_call(Computation& computation, expr::FunctionId function, Operands arguments,
                 const Types& types, std::span<const Array> tables, const Dims& shape) const {
    expr::Graph& graph = computation.graph();
    SmallVector<expr::Argument, 16> passed;
    auto table = tables.begin();
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (signature.parameters[i].is_raw) {
        passed.push_back(computation.table(*table++));
        continue;
      }
      const Value value = computation.read(i < arguments.size() ? arguments[i] : false, types[i]);
      passed.push_back({graph.cast(value, expr::computed_as(types[i]))});
    }
    if (uses_index_) passed.push_back({computation.count(0, c_strides(shape))});
    if (uses_size_) passed.push_back({graph.constant(element_count(shape), DType::int64)});
    return graph.call(function, passed);
  }

  expr::UserFunction untyped_;
  const bool uses_index_;
  const bool uses_size_;
  OnceMap<Types, expr::FunctionId, TypesHash> functions_;
};

ElementwiseKernel::ElementwiseKernel(std::string_view inputs, std::string_view outputs,
                                     std::string_view body, const ElementwiseKernelOptions& options)
    : impl_(std::make_shared<Impl>(inputs, outputs, body, options)) {}

std::size_t ElementwiseKernel::nin() const { return impl_->signature.inputs; }
std::size_t ElementwiseKernel::nout() const { return impl_->signature.parameters.size() - nin(); }

std::vector<Array> ElementwiseKernel::call(Operands arguments,
                                           std::optional<std::int64_t> size) const {
  return impl_->call(arguments, size);
}

Array ElementwiseKernel::call_for_one(Operands arguments) const {
  if (nout() != 1) {
    fail(Errc::type, "the kernel '", impl_->signature.kernel, "' has ", nout(),
         " outputs; use call, which returns them all");
  }
  return call(arguments).front();
}

}  // namespace hetra
