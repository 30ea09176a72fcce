#pragma once

// The docstrings of the handles that objects give to the C API and to drivers.

namespace hetra::python::handle_docs {

inline constexpr const char* kAddress = R"doc(
Return the object's handle for the C API, as an integer.

It is valid while the object lives, and must not be passed to a `Delete` function. The C API has no
handle for a `SpecializationConstant`, whose number only tells objects apart.

Examples
--------
>>> import ctypes
>>> import hetra
>>> library = ctypes.CDLL(f"{hetra.__path__[0]}/lib/libhetra_c.so")
>>> context = hetra.SyclContext("host")
>>> library.DPCTLContext_DeviceCount(ctypes.c_void_p(context.addressof_ref()))
1
)doc";

}  // namespace hetra::python::handle_docs
