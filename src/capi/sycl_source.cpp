// dpctl's functions for SYCL source, as they are for a device that cannot compile it.

#include "boundary.hpp"

struct DPCTLBuildOptionList {
  std::vector<std::string> options;
};
struct DPCTLKernelNameList {
  std::vector<std::string> names;
};
struct DPCTLVirtualHeaderList {
  std::vector<std::pair<std::string, std::string>> headers;
};
struct DPCTLKernelBuildLog {
  std::string text;
};

#define DEFINE_LIFETIME(Name)                             \
  Name##Ref Name##_Create() { return GUARDED(new Name); } \
  void Name##_Delete(Name##Ref Ref) { delete Ref; }

DEFINE_LIFETIME(DPCTLBuildOptionList)
DEFINE_LIFETIME(DPCTLKernelNameList)
DEFINE_LIFETIME(DPCTLVirtualHeaderList)
DEFINE_LIFETIME(DPCTLKernelBuildLog)

void DPCTLBuildOptionList_Append(DPCTLBuildOptionListRef Ref, const char* Option) {
  GUARDED(static_cast<void>(checked(Ref, "Ref")->options.emplace_back(checked(Option, "Option"))));
}
void DPCTLKernelNameList_Append(DPCTLKernelNameListRef Ref, const char* Name) {
  GUARDED(static_cast<void>(checked(Ref, "Ref")->names.emplace_back(checked(Name, "Name"))));
}
void DPCTLVirtualHeaderList_Append(DPCTLVirtualHeaderListRef Ref, const char* Name,
                                   const char* Content) {
  GUARDED(static_cast<void>(
      checked(Ref, "Ref")
          ->headers.emplace_back(checked(Name, "Name"), checked(Content, "Content"))));
}
const char* DPCTLKernelBuildLog_Get(DPCTLKernelBuildLogRef Ref) {
  return GUARDED(checked(Ref, "Ref")->text.c_str());
}

bool DPCTLKernelBundle_CreateFromSYCLSource_Available() { return GUARDED(false); }

DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSYCLSource(
    DPCTLSyclContextRef Ctx, DPCTLSyclDeviceRef Dev, const char* Source, DPCTLVirtualHeaderListRef,
    DPCTLKernelNameListRef, DPCTLBuildOptionListRef, DPCTLKernelBuildLogRef BuildLog) {
  return guarded(__func__, [&] {
    try {
      return KernelBundle::build(OBJECT(Ctx), {Language::sycl, checked(Source, "Source")},
                                 {&OBJECT(Dev), 1});
    } catch (const Error& error) {
      if (BuildLog != nullptr) BuildLog->text = error.what();
      throw;
    }
  });
}
