#pragma once

#include <functional>
#include <optional>

#include "bindings.hpp"

namespace hetra::python {

/// `_Memory`, the base of the memory classes: some bytes, and the queue that works on them.
struct MemoryObject {
  /// Throws once an IPC mapping has been closed.
  Region region() const;

  Queue queue;
  std::optional<Region> bytes;
  /// The object that it was made to view, or None.
  nb::object source = nb::none();
};

using AnyMemory = nb::typed<nb::object, MemoryObject>;

/// An object of the class for the region's kind.
AnyMemory to_python(const Queue& queue, Region region, nb::handle source = nb::none());

using Interface = nb::typed<nb::dict, nb::str, nb::any>;

/// What `view` makes of the dict in an attribute of `object`. Its errors become a ValueError.
Array read_interface(nb::handle object, const char* attribute,
                     const std::function<Array(const nb::dict&)>& view);

// `__sycl_usm_array_interface__`, version 1.

Interface interface_of(const Array& x);
/// A view of what `object` describes, which must lie in memory of hetra's.
Array array_from_interface(nb::handle object);

/// The context that a queue, a context, a filter string or a capsule stands for.
Context context_named_by(nb::handle syclobj);

}  // namespace hetra::python
