#include "hetra/reductions.hpp"

#include <limits>

#include "array/computation.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/statistics.hpp"
#include "ops/reduction/accumulation.hpp"

namespace hetra {
namespace {

using expr::Reducer;

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Recipe {
  const char* name;
  Reducer reducer;
  /// The elements are converted to this type first. The result has it too, unless it is a position.
  DType type;
  /// The result for no elements, if there is one.
  std::optional<Scalar> if_empty = std::nullopt;
  /// If set, the reducer divides by the number of elements less this.
  std::optional<double> correction = std::nullopt;
  /// If set, what is done to each element before that conversion.
  expr::Value (*prepare)(expr::Graph&, expr::Value, DType) = nullptr;
};

Array reduce(const Array& x, const ReduceOptions& options, const Recipe& recipe) {
  const AxisSet axes = options.axes ? normalize_axes(*options.axes, x.ndim()) : AxisSet().set();
  const DType type = expr::result_of(recipe.reducer, recipe.type);
  check_supported(x.queue(), type);
  std::int64_t length = 1;
  Dims shape;
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    if (axes[axis]) length *= x.shape()[axis];
    if (!axes[axis] || options.keepdims) shape.push_back(axes[axis] ? 1 : x.shape()[axis]);
  }
  if (options.out != nullptr) check_out(*options.out, x.queue(), shape, type);

  const auto deliver = [&](Array result) {
    if (options.out == nullptr) {
      return result.dtype() == type ? std::move(result) : asarray(result, {.dtype = type});
    }
    assign(*options.out, result);
    return *options.out;
  };
  if (length == 0) {
    if (!recipe.if_empty) {
      fail(Errc::value, recipe.name, " of no elements is undefined: shape ", x.shape(),
           " is empty along a reduced axis");
    }
    return deliver(full(shape, *recipe.if_empty, {type, x.queue(), x.usm_kind()}));
  }

  Scalar divisor = 0;
  if (recipe.correction) {
    const double freedom = static_cast<double>(length) - *recipe.correction;
    divisor = freedom > 0 ? freedom : kNaN;
  }
  Computation computation(x.queue(), x.shape());
  expr::Graph& graph = computation.graph();
  expr::Value value = computation.read(x);
  if (recipe.prepare != nullptr) value = recipe.prepare(graph, value, recipe.type);
  graph.cast(graph.cast(value, recipe.type), accumulator(recipe.reducer, recipe.type));
  Array result = computation.reduce(recipe.reducer, axes, x.usm_kind(), divisor);
  return deliver(options.keepdims ? std::move(result) : squeeze(result, options.axes));
}

DType mean_type(const Array& x) {
  return is_inexact(x.dtype()) ? x.dtype() : default_real_type(x.queue());
}

/// For a reducer of real numbers only. A `dtype` that is not one is converted to afterwards.
Array reduce_in_reals(const Array& x, const ReduceOptions& options, std::optional<DType> dtype,
                      Recipe recipe) {
  recipe.type = real_total_type(recipe.name, x, dtype);
  if (dtype.value_or(recipe.type) == recipe.type) return reduce(x, options, recipe);
  return delivered(asarray(reduce(x, {options.axes, options.keepdims}, recipe), {.dtype = dtype}),
                   options.out);
}

Array spread(const char* name, Reducer reducer, const Array& x, const ReduceOptions& options,
             double correction) {
  if (is_complex(x.dtype())) {
    fail(Errc::dtype, name, " is not defined for ", x.dtype(), "; take it of x.real and x.imag");
  }
  return reduce(x, options, {name, reducer, mean_type(x), kNaN, correction});
}

/// Of the numbers that have no NaN.
Array complex_extreme(Array (*extreme)(const Array&, const ReduceOptions&), double loser,
                      const Array& x, const ReduceOptions& options) {
  const ReduceOptions along{options.axes, options.keepdims};
  return where(all(isnan(x), along), kNaN, extreme(with_nan_as(x, loser), along),
               {.out = options.out});
}

}  // namespace

Array sum(const Array& x, const ReduceOptions& options, std::optional<DType> dtype) {
  return reduce(x, options, {"sum", Reducer::sum, total_type(x, dtype), 0});
}

Array prod(const Array& x, const ReduceOptions& options, std::optional<DType> dtype) {
  return reduce(x, options, {"prod", Reducer::prod, total_type(x, dtype), 1});
}

Array min(const Array& x, const ReduceOptions& options) {
  return reduce(x, options, {"min", Reducer::min, x.dtype()});
}

Array max(const Array& x, const ReduceOptions& options) {
  return reduce(x, options, {"max", Reducer::max, x.dtype()});
}

Array nansum(const Array& x, const ReduceOptions& options, std::optional<DType> dtype) {
  const DType type = total_type(x, dtype);
  if (kind_of(x.dtype()) != Kind::real || kind_of(type) != Kind::real) {
    return sum(with_nan_as(x, 0), options, dtype);
  }
  return reduce(x, options, {"nansum", Reducer::nansum, type, 0});
}

Array nanmin(const Array& x, const ReduceOptions& options) {
  if (is_complex(x.dtype())) return complex_extreme(min, kInfinity, x, options);
  return reduce(x, options,
                {"min", is_inexact(x.dtype()) ? Reducer::nanmin : Reducer::min, x.dtype()});
}

Array nanmax(const Array& x, const ReduceOptions& options) {
  if (is_complex(x.dtype())) return complex_extreme(max, -kInfinity, x, options);
  return reduce(x, options,
                {"max", is_inexact(x.dtype()) ? Reducer::nanmax : Reducer::max, x.dtype()});
}

Array argmin(const Array& x, const ReduceOptions& options) {
  return reduce(x, options, {"argmin", Reducer::argmin, x.dtype()});
}

Array argmax(const Array& x, const ReduceOptions& options) {
  return reduce(x, options, {"argmax", Reducer::argmax, x.dtype()});
}

Array all(const Array& x, const ReduceOptions& options) {
  return reduce(x, options, {"all", Reducer::min, DType::boolean, true});
}

Array any(const Array& x, const ReduceOptions& options) {
  return reduce(x, options, {"any", Reducer::max, DType::boolean, false});
}

Array mean(const Array& x, const ReduceOptions& options) {
  const Scalar undefined = std::complex(kNaN, kNaN);
  return reduce(x, options, {"mean", Reducer::mean, mean_type(x), undefined, 0});
}

Array var(const Array& x, const ReduceOptions& options, double correction) {
  return spread("var", Reducer::var, x, options, correction);
}

Array stddev(const Array& x, const ReduceOptions& options, double correction) {
  return spread("std", Reducer::stddev, x, options, correction);
}

Array count_nonzero(const Array& x, const ReduceOptions& options) {
  const auto truth = [](expr::Graph& graph, expr::Value value, DType) {
    return graph.cast(value, DType::boolean);
  };
  return reduce(x, options, {"count_nonzero", Reducer::sum, DType::int64, 0, std::nullopt, truth});
}

Array logsumexp(const Array& x, const ReduceOptions& options, std::optional<DType> dtype) {
  return reduce_in_reals(x, options, dtype, {"logsumexp", Reducer::logsumexp, {}, -kInfinity});
}

Array reduce_hypot(const Array& x, const ReduceOptions& options, std::optional<DType> dtype) {
  // One element alone is never merged, and so would keep its sign.
  const auto magnitude = [](expr::Graph& graph, expr::Value value, DType type) {
    return graph.apply(Op::abs, type, {value});
  };
  return reduce_in_reals(x, options, dtype,
                         {"reduce_hypot", Reducer::hypot, {}, 0, std::nullopt, magnitude});
}

}  // namespace hetra
