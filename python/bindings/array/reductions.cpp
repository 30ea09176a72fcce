// Reductions and scans.

#include "hetra/reductions.hpp"
#include "array/functions.hpp"
#include "hetra/statistics.hpp"

namespace hetra::python {
namespace {

/// `Extra` is the type of one more argument, if the reduction has one.
template <auto kReduce, class... Extra>
void def_reduction(nb::module_& module, const char* name) {
  def_function(
      module, name,
      +[](In x, Axes axes, bool keepdims, Out out, Extra... extra) {
        return kReduce(x, {axes, keepdims, out}, extra...);
      },
      {"x", "axis", "keepdims", "out", (std::same_as<Extra, double> ? "correction" : "dtype")...});
}

template <auto kScan>
void def_scan(nb::module_& module, const char* name) {
  def_function(module, name,
               +[](In x, std::optional<std::int64_t> axis, MaybeType dtype, bool include_initial,
                   Out out) { return kScan(x, {axis, dtype, include_initial, out}); },
               {"x", "axis", "dtype", "include_initial", "out"});
}

}  // namespace

void bind_reductions(nb::module_& module) {
  def_reduction<sum, MaybeType>(module, "sum");
  def_reduction<prod, MaybeType>(module, "prod");
  def_reduction<logsumexp, MaybeType>(module, "logsumexp");
  def_reduction<reduce_hypot, MaybeType>(module, "reduce_hypot");
  def_reduction<min>(module, "min");
  def_reduction<max>(module, "max");
  def_reduction<argmin>(module, "argmin");
  def_reduction<argmax>(module, "argmax");
  def_reduction<all>(module, "all");
  def_reduction<any>(module, "any");
  def_reduction<count_nonzero>(module, "count_nonzero");
  def_reduction<mean>(module, "mean");
  def_reduction<var, double>(module, "var");
  def_reduction<stddev, double>(module, "std");
  def_reduction<nansum, MaybeType>(module, "nansum");
  def_reduction<nanprod, MaybeType>(module, "nanprod");
  def_reduction<nanmin>(module, "nanmin");
  def_reduction<nanmax>(module, "nanmax");
  def_reduction<nanargmin>(module, "nanargmin");
  def_reduction<nanargmax>(module, "nanargmax");
  def_reduction<nanmean>(module, "nanmean");
  def_reduction<nanvar, double>(module, "nanvar");
  def_reduction<nanstd, double>(module, "nanstd");

  def_scan<cumulative_sum>(module, "cumulative_sum");
  def_scan<cumulative_prod>(module, "cumulative_prod");
  def_scan<cumulative_logsumexp>(module, "cumulative_logsumexp");
  def_scan<cumulative_min>(module, "cumulative_min");
  def_scan<cumulative_max>(module, "cumulative_max");
  def_scan<nancumsum>(module, "nancumsum");
  def_scan<nancumprod>(module, "nancumprod");
  def_function(module, "diff", diff, {"x", "axis", "n", "prepend", "append"});
}

}  // namespace hetra::python
