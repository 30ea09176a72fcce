// Kernel bundles, kernels and their submission.

#include <array>

#include "boundary.hpp"

namespace {

using ArgumentKind = KernelArgument::Kind;

/// By `DPCTLKernelArgType`.
constexpr std::array kNumberTypes{DType::int8,    DType::uint8,  DType::int16, DType::uint16,
                                  DType::int32,   DType::uint32, DType::int64, DType::uint64,
                                  DType::float32, DType::float64};

DType number_type(DPCTLKernelArgType type) {
  if (static_cast<std::size_t>(type) >= kNumberTypes.size()) {
    throw Error(Errc::kernel_argument,
                "argument type " + std::to_string(type) + " is not supported");
  }
  return kNumberTypes[type];
}

LocalMemory local_memory(const MDLocalAccessor& accessor) {
  if (accessor.ndim < 1 || accessor.ndim > 3) {
    throw Error(Errc::kernel_argument, "a local accessor has one to three dimensions");
  }
  const std::array extents{accessor.dim0, accessor.dim1, accessor.dim2};
  return LocalMemory::for_array(number_type(accessor.dpctl_type_id),
                                std::span(extents).first(accessor.ndim));
}

KernelArgument argument_of(void* entry, DPCTLKernelArgType type) {
  if (type == DPCTL_VOID_PTR) {
    return {ArgumentKind::pointer, static_cast<void*>(&entry), sizeof entry};
  }
  checked(entry, "an entry of Args");
  if (type == DPCTL_LOCAL_ACCESSOR) return local_memory(*static_cast<MDLocalAccessor*>(entry));
  if (type == DPCTL_WORK_GROUP_MEMORY) {
    return *unwrap(static_cast<DPCTLSyclWorkGroupMemoryRef>(entry));
  }
  if (type == DPCTL_RAW_KERNEL_ARG) return *unwrap(static_cast<DPCTLSyclRawKernelArgRef>(entry));
  const DType number = number_type(type);
  return {is_integer(number) ? ArgumentKind::integer : ArgumentKind::real, entry,
          static_cast<std::size_t>(size_of(number))};
}

std::vector<KernelArgument> arguments_of(void** Args, const DPCTLKernelArgType* ArgTypes,
                                         std::size_t count) {
  const auto entries = checked(Args, count, "Args");
  const auto types = checked(ArgTypes, count, "ArgTypes");
  std::vector<KernelArgument> arguments;
  arguments.reserve(count);
  for (std::size_t i = 0; i < count; ++i) arguments.push_back(argument_of(entries[i], types[i]));
  return arguments;
}

Range::Sizes sizes_of(const std::size_t* sizes, std::size_t rank, const char* name) {
  // Submitting refuses more than three, so the caller's array is not read beyond them.
  return rank <= 3 ? Range::Sizes(checked(sizes, rank, name)) : Range::Sizes(4);
}

KernelBundle build(DPCTLSyclContextRef Ctx, DPCTLSyclDeviceRef Dev, Language language,
                   std::string_view code, const char* options,
                   std::span<const DPCTLSpecConst> constants = {}) {
  std::vector<Specialization> values;
  for (const auto& [id, size, value] : constants) {
    values.push_back({id, {static_cast<const char*>(checked(value, "a constant's value")), size}});
  }
  return KernelBundle::build(OBJECT(Ctx),
                             {language, code, options != nullptr ? options : "", values},
                             std::array{OBJECT(Dev)});
}

}  // namespace

DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromOCLSource(DPCTLSyclContextRef Ctx,
                                                               DPCTLSyclDeviceRef Dev,
                                                               const char* Source,
                                                               const char* CompileOpts) {
  return GUARDED(build(Ctx, Dev, Language::opencl, checked(Source, "Source"), CompileOpts));
}

#undef DPCTLKernelBundle_CreateFromSpirv
DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSpirv(DPCTLSyclContextRef Ctx,
                                                           DPCTLSyclDeviceRef Dev, const void* IL,
                                                           size_t Length, const char* CompileOpts,
                                                           size_t NumSpecConsts,
                                                           const DPCTLSpecConst* SpecConsts) {
  return GUARDED(build(Ctx, Dev, Language::spirv,
                       {static_cast<const char*>(checked(IL, "IL")), Length}, CompileOpts,
                       checked(SpecConsts, NumSpecConsts, "SpecConsts")));
}

bool DPCTLKernelBundle_HasKernel(DPCTLSyclKernelBundleRef KBRef, const char* KernelName) {
  return GUARDED(OBJECT(KBRef).has_kernel(checked(KernelName, "KernelName")));
}
DPCTLSyclKernelRef DPCTLKernelBundle_GetKernel(DPCTLSyclKernelBundleRef KBRef,
                                               const char* KernelName) {
  return GUARDED(OBJECT(KBRef).kernel(checked(KernelName, "KernelName")));
}
bool DPCTLKernelBundle_HasSyclKernel(DPCTLSyclKernelBundleRef KBRef, const char* KernelName) {
  return DPCTLKernelBundle_HasKernel(KBRef, KernelName);
}
DPCTLSyclKernelRef DPCTLKernelBundle_GetSyclKernel(DPCTLSyclKernelBundleRef KBRef,
                                                   const char* KernelName) {
  return DPCTLKernelBundle_GetKernel(KBRef, KernelName);
}

#define HETRA_KERNEL_DESCRIPTOR(type, name, c_name, description) \
  type DPCTLKernel_##c_name(DPCTLSyclKernelRef KRef) { return GUARDED(OBJECT(KRef).info().name); }
#include "hetra/kernel_info.def"

bool DPCTLWorkGroupMemory_Available() { return GUARDED(true); }
DPCTLSyclWorkGroupMemoryRef DPCTLWorkGroupMemory_Create(size_t nbytes) {
  return GUARDED(LocalMemory{nbytes});
}
bool DPCTLRawKernelArg_Available() { return GUARDED(true); }
DPCTLSyclRawKernelArgRef DPCTLRawKernelArg_Create(const void* bytes, size_t count) {
  return GUARDED(KernelArgument(ArgumentKind::bytes, bytes, count));
}

DPCTLSyclEventRef DPCTLQueue_SubmitRange(DPCTLSyclKernelRef KRef, DPCTLSyclQueueRef QRef,
                                         void** Args, const DPCTLKernelArgType* ArgTypes,
                                         size_t NArgs, const size_t* Range, size_t NRange,
                                         const DPCTLSyclEventRef* DepEvents, size_t NDepEvents) {
  return GUARDED(OBJECT(QRef).submit(OBJECT(KRef), arguments_of(Args, ArgTypes, NArgs),
                                     {sizes_of(Range, NRange, "Range")},
                                     objects_of(DepEvents, NDepEvents, "DepEvents")));
}
DPCTLSyclEventRef DPCTLQueue_SubmitNDRange(DPCTLSyclKernelRef KRef, DPCTLSyclQueueRef QRef,
                                           void** Args, const DPCTLKernelArgType* ArgTypes,
                                           size_t NArgs, const size_t* gRange, const size_t* lRange,
                                           size_t NDims, const DPCTLSyclEventRef* DepEvents,
                                           size_t NDepEvents) {
  return GUARDED(
      OBJECT(QRef).submit(OBJECT(KRef), arguments_of(Args, ArgTypes, NArgs),
                          {sizes_of(gRange, NDims, "gRange"), sizes_of(lRange, NDims, "lRange")},
                          objects_of(DepEvents, NDepEvents, "DepEvents")));
}
