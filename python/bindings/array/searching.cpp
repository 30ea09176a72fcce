// Searching, sorting and sets.

#include "hetra/searching.hpp"
#include "array/functions.hpp"
#include "hetra/sets.hpp"
#include "hetra/sorting.hpp"

namespace hetra::python {

void bind_searching(nb::module_& module) {
  def_function(module, "nonzero", nonzero, {"x"});
  def_function(module, "searchsorted", searchsorted, {"x1", "x2", "side", "sorter"});
  def_function(module, "extract", extract, {"condition", "arr"});
  def_function(module, "place", place, {"arr", "mask", "vals"});

  def_function(module, "sort", sort, {"x", "axis", "descending"});
  def_function(module, "argsort", argsort, {"x", "axis", "descending"});
  def_function(module, "partition", partition, {"x", "kth", "axis"});
  def_function(module, "argpartition", argpartition, {"x", "kth", "axis"});
  def_function(module, "top_k",
               +[](In x, std::int64_t k, std::optional<std::int64_t> axis, bool largest) {
                 const TopK top = top_k(x, k, axis, largest);
                 return std::tuple(top.values, top.indices);
               },
               {"x", "k", "axis", "mode"});

  def_function(module, "isin", isin, {"x1", "x2", "invert"});
  def_function(module, "unique",
               +[](In x, bool indices, bool inverse, bool counts) {
                 const Unique found = unique(x, {indices, inverse, counts});
                 std::vector<Array> parts{found.values};
                 for (const auto& part : {found.indices, found.inverse, found.counts}) {
                   if (part) parts.push_back(*part);
                 }
                 return parts;
               },
               {"x", "indices", "inverse", "counts"});
}

}  // namespace hetra::python
