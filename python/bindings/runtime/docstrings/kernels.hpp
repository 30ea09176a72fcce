#pragma once

// The docstrings of kernel bundles, kernels and their arguments.

namespace hetra::python::kernel_docs {

inline constexpr const char* kClass = R"doc(
A function of a kernel bundle, which `SyclQueue.submit` runs.

`SyclKernelBundle.get_sycl_kernel` gives one.

Examples
--------
This needs an OpenCL driver for CPUs.

>>> import hetra
>>> source = "kernel void store(global int* x, int value) { *x = value; }"
>>> bundle = hetra.program.create_kernel_bundle_from_source(hetra.SyclQueue("cpu"), source)
>>> bundle.get_sycl_kernel("store").num_args
2
)doc";

inline constexpr const char* kGetFunctionName = R"doc(
Return the kernel's name.

Examples
--------
This needs an OpenCL driver for CPUs.

>>> import hetra
>>> source = "kernel void clear(global int* x) { *x = 0; }"
>>> bundle = hetra.program.create_kernel_bundle_from_source(hetra.SyclQueue("cpu"), source)
>>> bundle.get_sycl_kernel("clear").get_function_name()
'clear'
)doc";

}  // namespace hetra::python::kernel_docs

namespace hetra::python::bundle_docs {

inline constexpr const char* kClass = R"doc(
Compiled code for some devices of a context.

The `create_kernel_bundle_from_*` functions and `link` give an executable bundle, which has
kernels. `compile_source` gives an object, which has yet to be linked.

Examples
--------
This needs an OpenCL driver for CPUs.

>>> import hetra
>>> source = '''kernel void up(global int* x) { ++*x; }
...             kernel void down(global int* x) { --*x; }'''
>>> bundle = hetra.program.create_kernel_bundle_from_source(hetra.SyclQueue("cpu"), source)
>>> bundle.kernel_names, bundle.is_executable
(['down', 'up'], True)
)doc";

inline constexpr const char* kGetKernel = R"doc(
Return the kernel of this name.

Parameters
----------
kernel_name
    One of `kernel_names`.

Raises
------
ValueError
    If the bundle has no such kernel, or if the kernel takes an image, a sampler or a pipe.

Examples
--------
This needs an OpenCL driver for CPUs.

>>> import hetra
>>> source = "kernel void clear(global int* x) { *x = 0; }"
>>> bundle = hetra.program.create_kernel_bundle_from_source(hetra.SyclQueue("cpu"), source)
>>> bundle.get_sycl_kernel("clear")
<hetra.program.SyclKernel clear>
)doc";

inline constexpr const char* kHasKernel = R"doc(
Return whether the bundle has a kernel of this name.

Parameters
----------
kernel_name
    The name in the source.

Examples
--------
This needs an OpenCL driver for CPUs.

>>> import hetra
>>> source = "kernel void clear(global int* x) { *x = 0; }"
>>> bundle = hetra.program.create_kernel_bundle_from_source(hetra.SyclQueue("cpu"), source)
>>> bundle.has_sycl_kernel("clear"), bundle.has_sycl_kernel("fill")
(True, False)
)doc";

}  // namespace hetra::python::bundle_docs

namespace hetra::python::argument_docs {

inline constexpr const char* kLocalAccessor = R"doc(
A kernel argument: an array in local memory, which each work-group gets for itself.

It is for a `local` pointer. In CUDA C++ or PTX it is an extra last argument, which sizes
`extern __shared__`.

Parameters
----------
dtype
    The type of an element, such as "f4".
shape
    A list or tuple of one to three extents.

Raises
------
ValueError
    If `shape` has no extent, or more than three.

Examples
--------
>>> import hetra
>>> hetra.LocalAccessor("f4", (16, 16))
<hetra.LocalAccessor of 1024 bytes>
)doc";

inline constexpr const char* kWorkGroupMemory = R"doc(
A kernel argument: local memory, which each work-group gets for itself.

Write `WorkGroupMemory(nbytes)` or `WorkGroupMemory(dtype, count)`. It serves wherever a
`LocalAccessor` does.

Parameters
----------
nbytes
    The size in bytes.
dtype, count
    The size as a type, such as "i4", and a number of elements.

Examples
--------
This needs an OpenCL driver for CPUs.

>>> import hetra
>>> import hetra.tensor as ht
>>> source = '''kernel void reverse(global int* x, local int* copy) {
...   const int i = get_local_id(0);
...   copy[i] = x[i];
...   barrier(CLK_LOCAL_MEM_FENCE);
...   x[i] = copy[3 - i];
... }'''
>>> x = ht.arange(4, dtype="i4", device="cpu")
>>> bundle = hetra.program.create_kernel_bundle_from_source(x.sycl_queue, source)
>>> arguments = [x, hetra.WorkGroupMemory("i4", 4)]
>>> event = x.sycl_queue.submit(bundle.get_sycl_kernel("reverse"), arguments, [4], [4])
>>> x.tolist()
[3, 2, 1, 0]
)doc";

inline constexpr const char* kRawKernelArg = R"doc(
A kernel argument made of bytes, for a struct or a vector.

Write `RawKernelArg(buffer)` or `RawKernelArg(count, address)`. The bytes are copied at once.

Parameters
----------
buffer
    An object with the buffer protocol, such as `bytes`.
count, address
    A number of bytes, and their address in the host's memory, which cannot be checked.

Examples
--------
This needs an OpenCL driver for CPUs.

>>> import struct
>>> import hetra
>>> import hetra.tensor as ht
>>> source = '''typedef struct { int start; int step; } Line;
... kernel void ramp(global int* x, Line line) {
...   x[get_global_id(0)] = line.start + line.step * get_global_id(0);
... }'''
>>> x = ht.empty(3, dtype="i4", device="cpu")
>>> bundle = hetra.program.create_kernel_bundle_from_source(x.sycl_queue, source)
>>> line = hetra.RawKernelArg(struct.pack("ii", 5, 10))
>>> event = x.sycl_queue.submit(bundle.get_sycl_kernel("ramp"), [x, line], [3])
>>> x.tolist()
[5, 15, 25]
)doc";

inline constexpr const char* kIsAvailable = R"doc(
Return True: this kind of argument always works.

Examples
--------
>>> import hetra
>>> hetra.WorkGroupMemory.is_available(), hetra.RawKernelArg.is_available()
(True, True)
)doc";

}  // namespace hetra::python::argument_docs
