// Copying, comparing and deleting handles, and lists of them.

#include <functional>

#include "boundary.hpp"

#define DEFINE_DELETE(Name) \
  void DPCTL##Name##_Delete(DPCTLSycl##Name##Ref Ref) { delete unwrap(Ref); }

#define DEFINE_COPYABLE(Name) \
  DEFINE_DELETE(Name)         \
  DPCTLSycl##Name##Ref DPCTL##Name##_Copy(DPCTLSycl##Name##Ref Ref) { return GUARDED(OBJECT(Ref)); }

#define DEFINE_COMPARABLE(Name)                                                    \
  DEFINE_COPYABLE(Name)                                                            \
  bool DPCTL##Name##_AreEq(DPCTLSycl##Name##Ref Ref1, DPCTLSycl##Name##Ref Ref2) { \
    return GUARDED(OBJECT(Ref1) == OBJECT(Ref2));                                  \
  }                                                                                \
  size_t DPCTL##Name##_Hash(DPCTLSycl##Name##Ref Ref) {                            \
    return GUARDED(std::hash<const void*>()(&OBJECT(Ref).impl()));                 \
  }

#define DEFINE_VECTOR(Name)                                                                      \
  DPCTL##Name##VectorRef DPCTL##Name##Vector_Create() { return GUARDED(std::vector<Name>()); }   \
  DPCTL##Name##VectorRef DPCTL##Name##Vector_CreateFromArray(size_t len,                         \
                                                             DPCTLSycl##Name##Ref* elems) {      \
    return GUARDED(objects_of(elems, len, "elems"));                                             \
  }                                                                                              \
  void DPCTL##Name##Vector_Delete(DPCTL##Name##VectorRef VRef) { delete unwrap(VRef); }          \
  void DPCTL##Name##Vector_Clear(DPCTL##Name##VectorRef VRef) { GUARDED(OBJECT(VRef).clear()); } \
  size_t DPCTL##Name##Vector_Size(DPCTL##Name##VectorRef VRef) {                                 \
    return GUARDED(OBJECT(VRef).size());                                                         \
  }                                                                                              \
  DPCTLSycl##Name##Ref DPCTL##Name##Vector_GetAt(DPCTL##Name##VectorRef VRef, size_t index) {    \
    return GUARDED(entry_of(OBJECT(VRef), index));                                               \
  }

namespace {

template <class T>
const T& entry_of(const std::vector<T>& list, std::size_t index) {
  if (index >= list.size()) {
    throw Error(Errc::index, "index " + std::to_string(index) + " is beyond a list of " +
                                 std::to_string(list.size()));
  }
  return list[index];
}

}  // namespace

DEFINE_DELETE(DeviceSelector)
DEFINE_DELETE(RawKernelArg)
DEFINE_DELETE(WorkGroupMemory)
DEFINE_COPYABLE(Event)
DEFINE_COPYABLE(Kernel)
DEFINE_COPYABLE(KernelBundle)
DEFINE_COMPARABLE(Context)
DEFINE_COMPARABLE(Device)
DEFINE_COMPARABLE(Platform)
DEFINE_COMPARABLE(Queue)
DEFINE_VECTOR(Device)
DEFINE_VECTOR(Event)
DEFINE_VECTOR(Platform)

void DPCTLCString_Delete(const char* str) { delete[] str; }
void DPCTLSize_t_Array_Delete(size_t* arr) { delete[] arr; }
void DPCTLInt_Array_Delete(int* arr) { delete[] arr; }
