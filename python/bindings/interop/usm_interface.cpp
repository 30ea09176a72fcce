// `__sycl_usm_array_interface__`.

#include <bit>

#include "convert.hpp"
#include "runtime/memory.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

nb::object without_wrapper(nb::handle syclobj) {
  const bool is_ours =
      instance<QueueObject>(syclobj) != nullptr || instance<Context>(syclobj) != nullptr;
  return !is_ours && nb::hasattr(syclobj, "_get_capsule") ? syclobj.attr("_get_capsule")()
                                                          : nb::borrow(syclobj);
}

const Queue* queue_in(nb::handle syclobj) {
  const QueueObject* object = instance<QueueObject>(syclobj);
  return object != nullptr ? &object->queue : from_capsule<Queue>(syclobj);
}

Queue queue_for(nb::handle given, const Memory& memory) {
  const nb::object syclobj = without_wrapper(given);
  if (const Queue* queue = queue_in(syclobj)) return *queue;
  const Context context = context_named_by(syclobj);
  if (context != memory.queue().context()) {
    throw Error(Errc::value, "the memory is not of the context that syclobj names");
  }
  return Queue::cached(context, memory.device());
}

Array view_described_by(const nb::dict& fields) {
  const auto field = [&](const char* name) { return fields.attr("get")(name); };
  if (!field("version").equal(nb::int_(1))) throw Error(Errc::value, "its version must be 1");
  const nb::object data = field("data");
  if (!nb::isinstance<nb::tuple>(data) || nb::len(data) != 2) {
    throw Error(Errc::value, "data must be an address and a read-only flag");
  }
  const auto start = Region::find(std::bit_cast<void*>(size_from(data[0], "the address")));
  if (!start) {
    throw Error(Errc::value, "its address is not in memory that hetra holds; copy the data");
  }

  text_from(field("typestr"), "typestr");
  const DType dtype = dtype_from(field("typestr"));
  Layout layout{dims_from(field("shape"), "shape"), {}, 0};
  layout.strides = field("strides").is_none() ? contiguous_strides(layout.shape)
                                              : dims_from(field("strides"), "strides");
  if (!field("offset").is_none()) layout.offset = integer_from(field("offset"), "offset");
  // The view may reach back before its address, so it is placed in the whole allocation.
  if (start->offset() % size_of(dtype) != 0 ||
      __builtin_add_overflow(layout.offset, start->offset() / size_of(dtype), &layout.offset)) {
    throw Error(Errc::value, "its address and offset do not lead to an element of its type");
  }
  return {queue_for(field("syclobj"), start->memory()), start->memory(), dtype, layout,
          !nb::bool_(data[1])};
}

}  // namespace

Context context_named_by(nb::handle given) {
  const nb::object syclobj = without_wrapper(given);
  if (const Queue* queue = queue_in(syclobj)) return queue->context();
  if (const Context* context = instance<Context>(syclobj)) return *context;
  if (const auto* context = from_capsule<Context>(syclobj)) return *context;
  if (!nb::isinstance<nb::str>(syclobj)) {
    wrong_type("syclobj", "a SyclQueue, a SyclContext or a filter string of hetra's", given);
  }
  return Context::default_for(device_from(syclobj));
}

Interface interface_of(const Array& x) {
  // Whoever reads this will order their work on the array's queue.
  const Array here = x.to_device(x.queue());
  nb::dict fields;
  fields["data"] =
      nb::make_tuple(reinterpret_cast<std::uintptr_t>(here.memory().data()), !x.writable());
  fields["shape"] = to_python(x.shape());
  fields["strides"] = x.is_c_contiguous() ? nb::none() : nb::object(to_python(x.strides()));
  fields["offset"] = x.layout().offset;
  nb::str type = nb::str(to_python(x.dtype()).attr("str"));
  fields["typestr"] = nb::str("|") + nb::str(type.c_str() + 1);
  fields["version"] = 1;
  fields["syclobj"] = to_python(x.queue());
  return fields;
}

Array array_from_interface(nb::handle object) {
  if (const Array* array = instance<Array>(object)) return *array;
  return read_interface(object, "__sycl_usm_array_interface__", view_described_by);
}

Array read_interface(nb::handle object, const char* attribute,
                     const std::function<Array(const nb::dict&)>& view) {
  const auto refuse = [&](const std::string& reason) {
    return Error(Errc::value, std::string("cannot use the ") + attribute + " of this " +
                                  nb::inst_name(object).c_str() + ": " + reason);
  };
  const nb::object fields = nb::getattr(object, attribute, nb::none());
  if (!nb::isinstance<nb::dict>(fields)) throw refuse("it has none that is a dict");
  try {
    return view(nb::borrow<nb::dict>(fields));
  } catch (const Error& error) {
    throw refuse(error.what());
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
    throw refuse(nb::str(error.value()).c_str());
  }
}

}  // namespace hetra::python
