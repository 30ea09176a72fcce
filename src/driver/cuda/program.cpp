#include "driver/cuda/program.hpp"

#include <algorithm>
#include <bit>

#include "base/blocking.hpp"
#include "base/text.hpp"
#include "driver/cuda/ptx.hpp"

namespace hetra::driver::cuda {
namespace {

/// The options with which the driver's compiler and linker report their errors.
class JitLog : Immovable {
 public:
  void check(int result, const char* action, Errc code = Errc::compilation) const {
    if (result != kSuccess) api().report(result, action, code, trim(text_));
  }

 private:
  std::string text_ = std::string(std::size_t{16} << 10, '\0');

 public:
  std::array<int, 2> options{kJitErrorLog, kJitErrorLogSize};
  std::array<void*, 2> values{text_.data(), std::bit_cast<void*>(text_.size())};
};

std::shared_ptr<Module> load_module(CudaDevice& device, const void* binary, Errc failure) {
  auto module = std::make_shared<Module>(device.context());
  const Current current(module->context);
  JitLog log;
  log.check(api().cuModuleLoadDataEx(&module->handle, binary, log.options.size(),
                                     log.options.data(), log.values.data()),
            "load the program", failure);
  return module;
}

CUfunc_st* find_function(const Module& module, const char* symbol) {
  const Current current(module.context);
  CUfunc_st* function = nullptr;
  api().check(api().cuModuleGetFunction(&function, module.handle, symbol), "find a kernel");
  return function;
}

void refuse_options(std::string_view options, const char* step) {
  if (!trim(options).empty()) {
    fail(Errc::compilation, "on CUDA, ", step, " takes no options; leave out '", options, "'");
  }
}

class CudaProgram final : public Program {
 public:
  explicit CudaProgram(Code object) : Program(BundleState::object), object(std::move(object)) {}
  CudaProgram(std::shared_ptr<Module> module, std::string_view ptx)
      : Program(BundleState::executable), module_(std::move(module)), entries_(read_entries(ptx)) {}

  ~CudaProgram() override {
    if (module_ == nullptr) return;
    // One of its kernels may still be running.
    const BlockingScope blocking;
    const Current current(module_->context);
    api().cuCtxSynchronize();
  }

  std::vector<std::string> kernel_names() override {
    std::vector<std::string> names;
    names.reserve(entries_.size());
    for (const PtxEntry& entry : entries_) names.push_back(entry.name);
    return names;
  }

  Entry find(const std::string& name) override {
    const PtxEntry& entry = *std::ranges::find(entries_, name, &PtxEntry::name);
    auto kernel = std::make_unique<CudaKernel>(module_, entry.symbol.c_str());
    kernel->required_group = entry.required_group;
    return {std::move(kernel), entry.signature};
  }

  KernelFacts describe(Kernel& given, Device& device) override {
    const auto& kernel = static_cast<CudaKernel&>(given);
    const std::size_t warp = device.info.sub_group_sizes[0];
    KernelFacts facts;
    facts.info.work_group_size = kernel.most_threads;
    facts.info.preferred_work_group_size_multiple = facts.info.max_sub_group_size = warp;
    facts.info.max_num_sub_groups = (kernel.most_threads + warp - 1) / warp;
    facts.info.private_mem_size = kernel.attribute(kFunctionLocalBytes);
    facts.local_bytes = kernel.attribute(kFunctionSharedBytes);
    facts.required_group = kernel.required_group;

    // A kernel has to ask for shared memory beyond 48 KiB.
    const Current current(module_->context);
    api().check(api().cuFuncSetAttribute(kernel.function, kFunctionMaxDynamicSharedBytes,
                                         device.info.local_mem_size - facts.local_bytes),
                "give a kernel its local memory");
    return facts;
  }

  NativeHandle native() const override { return module_ != nullptr ? module_->handle : nullptr; }

  /// Empty in an executable program.
  const Code object;

 private:
  std::shared_ptr<Module> module_;
  std::vector<PtxEntry> entries_;
};

}  // namespace

CudaKernel::CudaKernel(std::shared_ptr<Module> loaded, const char* symbol)
    : module(std::move(loaded)),
      function(find_function(*module, symbol)),
      most_threads(attribute(kFunctionMaxThreads)) {}

int CudaKernel::attribute(int name) const {
  const Current current(module->context);
  int value = 0;
  api().check(api().cuFuncGetAttribute(&value, name, function), "describe a kernel");
  return value;
}

std::unique_ptr<Kernel> load_generated(CudaDevice& device, const std::string& binary,
                                       const char* name) {
  return std::make_unique<CudaKernel>(load_module(device, binary.c_str(), Errc::driver), name);
}

std::unique_ptr<Program> build_program(CudaDevice& device, const KernelSource& source,
                                       BundleState state) {
  const bool is_ptx = source.language == Language::ptx;
  if (is_ptx) refuse_options(source.options, "PTX");
  Code code = is_ptx ? Code{std::string(source.code)} : device.compiler().compile(source, state);
  if (state == BundleState::object) return std::make_unique<CudaProgram>(std::move(code));
  return std::make_unique<CudaProgram>(
      load_module(device, code.binary().c_str(), Errc::compilation), code.ptx);
}

std::unique_ptr<Program> link_programs(CudaDevice& device, std::span<Program* const> objects,
                                       std::string_view options) {
  refuse_options(options, "linking");
  const Current current(device.context());
  JitLog log;
  Held<CUlinkState_st, &Api::cuLinkDestroy> linker(device.context());
  log.check(
      api().cuLinkCreate(log.options.size(), log.options.data(), log.values.data(), &linker.handle),
      "start its linker");
  bool has_cubin = false;
  const auto check = [&](int result) {
    if (result == kNoBinaryForGpu && has_cubin && device.compiler().version() > driver_version()) {
      fail(Errc::compilation, "this driver cannot link the objects of a newer NVRTC; update it, ",
           "or install its own release: pip install 'nvidia-cuda-nvrtc",
           driver_version() < 13'000 ? "-cu12" : "", "==", driver_version_text(), ".*'");
    }
    log.check(result, "link the objects");
  };
  std::string all_ptx;
  for (const Program* program : objects) {
    const Code& code = static_cast<const CudaProgram*>(program)->object;
    std::string binary = code.binary();
    const bool is_ptx = code.cubin.empty();
    has_cubin |= !is_ptx;
    check(api().cuLinkAddData(linker.handle, is_ptx ? kJitInputPtx : kJitInputCubin, binary.data(),
                              binary.size() + (is_ptx ? 1 : 0), "object", 0, nullptr, nullptr));
    append(all_ptx, code.ptx, '\n');
  }
  void* image = nullptr;
  std::size_t size = 0;
  check(api().cuLinkComplete(linker.handle, &image, &size));
  return std::make_unique<CudaProgram>(load_module(device, image, Errc::compilation), all_ptx);
}

}  // namespace hetra::driver::cuda
