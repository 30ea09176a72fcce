// NumPy's functions that the standard lacks.

#include "hetra/statistics.hpp"
#include "array/functions.hpp"
#include "hetra/detail/sampled.hpp"
#include "hetra/products.hpp"
#include "hetra/windows.hpp"

namespace hetra::python {
namespace {

template <auto kQuantile>
void def_quantile(nb::module_& module, const char* name) {
  def_function(
      module, name,
      +[](In x, std::span<const double> fractions, Axes axes, bool keepdims,
          QuantileMethod method) { return kQuantile(x, fractions, {axes, keepdims}, method); },
      {"x", "q", "axis", "keepdims", "method"});
}

template <auto kMedian>
void def_median(nb::module_& module, const char* name) {
  def_function(module, name,
               +[](In x, Axes axes, bool keepdims) { return kMedian(x, {axes, keepdims}); },
               {"x", "axis", "keepdims"});
}

Array pad_with(In x, std::span<const std::int64_t> widths, std::span<const Scalar> values,
               PadMode mode) {
  std::vector<Margin> margins;
  for (std::size_t i = 0; i < std::min(widths.size(), values.size()); ++i) {
    margins.push_back({widths[i], values[i]});
  }
  return pad(x, margins, mode);
}

}  // namespace

void bind_statistics(nb::module_& module) {
  def_quantile<quantile>(module, "quantile");
  def_quantile<nanquantile>(module, "nanquantile");
  def_median<median>(module, "median");
  def_median<nanmedian>(module, "nanmedian");
  def_function(module, "cumsum", cumsum, {"x", "axis", "dtype"});
  def_function(module, "cumprod", cumprod, {"x", "axis", "dtype"});
  def_function(module, "gradient", gradient, {"f", "axis", "the spacing", "edge_order"});
  def_function(module, "interpolate_linearly", interpolate_linearly, {"x", "xp", "fp"});
  def_function(module, "sliding_products", sliding_products, {"a", "v", "before", "after"});
  def_function(module, "pad", pad_with, {"x", "pad_width", "constant_values", "mode"});
  def_function(module, "sliding_window_view", sliding_window_view, {"x", "window_shape", "axis"});
  def_function(module, "einsum",
               +[](Any subscripts, std::span<const Array> operands, MaybeType dtype) {
                 return einsum(text_from(subscripts, "subscripts"), operands, dtype);
               },
               {"subscripts", "operands", "dtype"});
}

}  // namespace hetra::python
