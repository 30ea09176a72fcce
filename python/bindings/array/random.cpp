#include "hetra/random.hpp"
#include "array/functions.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {

void bind_random(nb::module_& module) {
  nb::class_<Generator>(module, "Generator")
      .def("__init__", [](Generator* self, std::uint64_t seed, const ArrayDevice& device) {
        new (self) Generator(seed, device.queue);
      });
  def_function(
      module, "random",
      +[](Generator& from, const Dims& size, MaybeType dtype) { return from.random(size, dtype); },
      {"self", "size", "dtype"});
  def_function(module, "uniform",
               +[](Generator& from, const Operand& low, const Operand& high, Axes size,
                   MaybeType dtype) { return from.uniform(low, high, size, dtype); },
               {"self", "low", "high", "size", "dtype"});
  def_function(module, "normal",
               +[](Generator& from, const Operand& loc, const Operand& scale, Axes size,
                   MaybeType dtype) { return from.normal(loc, scale, size, dtype); },
               {"self", "loc", "scale", "size", "dtype"});
  def_function(module, "integers",
               +[](Generator& from, const Scalar& low, const Scalar& high, const Dims& size,
                   DType dtype) { return from.integers(low, high, size, dtype); },
               {"self", "low", "high", "size", "dtype"});
  def_function(module, "permutation",
               +[](Generator& from, std::int64_t count) { return from.permutation(count); },
               {"self", "x"});
  def_function(module, "shuffled",
               +[](Generator& from, In x, std::int64_t axis) { return from.permutation(x, axis); },
               {"self", "x", "axis"});
}

}  // namespace hetra::python
