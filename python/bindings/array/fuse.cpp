// Fused calls.

#include "hetra/fuse.hpp"

#include <unordered_set>

#include "convert.hpp"
#include "hetra/deferral.hpp"
#include "numpy/ndarray.hpp"
#include "runtime/lines.hpp"

namespace hetra::python {
namespace {

class Lines final : public Trace::Locator {
 public:
  std::size_t here() override {
    lines_.push_back(Line::current());
    return lines_.size() - 1;
  }
  std::string describe(std::size_t place) const override { return lines_[place].text(); }

 private:
  std::vector<Line> lines_;
};

/// The objects of the arrays in `result`, and in its tuples, lists, dicts and data classes.
nb::list arrays_in(nb::handle result) {
  nb::list found;
  // This keeps all that has been seen, so that no address stands for two objects.
  nb::list objects;
  objects.append(result);
  std::unordered_set<PyObject*> seen;
  for (std::size_t next = 0; next < objects.size(); ++next) {
    const nb::object object = objects[next];
    if (instance<Array>(object) != nullptr) {
      found.append(object);
    } else if (!seen.insert(object.ptr()).second) {
      continue;
    } else if (is_list_or_tuple(object)) {
      objects.extend(object);
    } else if (nb::isinstance<nb::dict>(object)) {
      objects.extend(nb::borrow<nb::dict>(object).values());
    } else if (nb::hasattr(object.type(), "__dataclass_fields__")) {
      for (const nb::handle name : object.attr("__dataclass_fields__")) {
        objects.append(nb::getattr(object, name, nb::none()));
      }
    }
  }
  return found;
}

nb::object call(const nb::callable& function, const nb::tuple& arguments,
                const nb::dict& keywords) {
  Lines lines;
  Trace trace(&lines);
  nb::object result;
  {
    const auto entered = [&](nb::handle object) {
      const Array* array = instance<Array>(object);
      if (array == nullptr) return nb::borrow(object);
      if (ndarray_instance(object) == nullptr) return nb::cast(trace.enter(*array));
      return numpy::twin_of(object, trace.enter(*array));
    };
    nb::list positional;
    nb::dict named;
    for (const nb::handle object : arguments) positional.append(entered(object));
    for (const auto [name, object] : keywords) named[name] = entered(object);
    result = function(*positional, **named);
  }
  const nb::list objects = arrays_in(result);
  SmallVector<Array*, 8> arrays;
  for (const nb::handle object : objects) arrays.push_back(instance<Array>(object));
  trace.finish(arrays);
  return result;
}

}  // namespace

Scalar item_of(const Array& x) {
  const Interruption interruption;
  if (!Trace::is_traced(x)) return x.item();
  throw Error(Errc::trace,
              Line::current().text() +
                  " needs the value of a traced array, which a fused function cannot branch on; "
                  "choose with where, or take the value outside the function");
}

void bind_fuse(nb::module_& module) {
  module.def(
      "call_fused", call,
      nb::sig(
          "def call_fused(function: object, arguments: object, keywords: object, /) -> object"));
  module.def("set_deferring", set_deferring, kInterruptible);
  module.def("transcript_of",
             [](const nb::typed<nb::callable, nb::object()>& work, bool with_source) {
               const Transcript transcript;
               work();
               return decoded(with_source ? transcript.text() : transcript.summary());
             });
}

}  // namespace hetra::python
