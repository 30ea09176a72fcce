// Programs made with OpenCL itself, for some of the devices of a context.

#include "driver/opencl/api.hpp"
#include "runtime/devices/context.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

using driver::opencl::api;

constexpr const char* kCaller =
    "int twice(int); kernel void call(global int* x) { *x = twice(21); }";
constexpr const char* kCallee = "int twice(int x) { return 2 * x; }";

/// Two root devices where a platform has them, or else two sub-devices that it tells apart.
std::vector<std::vector<Device>> pairs() {
  std::vector<std::vector<Device>> found;
  for (const Platform platform : get_platforms()) {
    if (platform.info().backend != Backend::opencl) continue;
    const std::vector<Device> devices = platform.devices();
    if (devices.size() > 1) {
      found.push_back({devices[0], devices[1]});
    } else if (platform.info().name.starts_with("Intel") &&
               devices[0].info().partition_max_sub_devices > 1) {
      found.push_back(devices[0].partition_by_counts(std::array<std::size_t, 2>{1, 1}));
    }
  }
  return found;
}

auto program_in(const Context& context, const char* text) {
  return driver::opencl::create("read a program", api().clCreateProgramWithSource,
                                static_cast<cl_context>(context.native()), 1, &text, nullptr);
}

int result_on(const Queue& queue, const KernelBundle& bundle) {
  const Memory memory(queue, UsmKind::device, sizeof(int));
  queue.submit(bundle.kernel("call"), std::array{KernelArgument(memory)}, {{1}});
  return read<int>(queue, memory)[0];
}

TEST(NativeProgram, CoversOnlyTheDevicesThatItIsFor) {
  if (pairs().empty()) GTEST_SKIP() << "no OpenCL platform has two devices";
  for (const std::vector<Device>& pair : pairs()) {
    SCOPED_TRACE(to_string(pair));
    const Context context(pair);
    const std::span second(&pair[1], 1);
    auto* id = static_cast<cl_device_id>(pair[1].native());
    const auto adopt = [&](cl_program program) {
      if (!pair[0].platform().info().name.starts_with("Portable")) {
        return KernelBundle::from_native(context, program);
      }
      EXPECT_EQ(error_of([&] { KernelBundle::from_native(context, program); }), Errc::value);
      return KernelBundle::from_native(context, program, second);
    };

    const auto object = program_in(context, kCaller);
    EXPECT_EQ(error_of([&] { KernelBundle::from_native(context, object.get()); }), Errc::value);
    ASSERT_EQ(
        api().clCompileProgram(object.get(), 1, &id, "", 0, nullptr, nullptr, nullptr, nullptr),
        CL_SUCCESS);
    const KernelBundle caller = adopt(object.get());
    EXPECT_TRUE(std::ranges::equal(caller.devices(), second));
    EXPECT_EQ(caller.state(), BundleState::object);
    EXPECT_EQ(error_of([&] { KernelBundle::from_native(Context(pair), object.get()); }),
              Errc::value);

    const KernelSource callee{Language::opencl, kCallee};
    const KernelBundle linked =
        KernelBundle::link(std::array{caller, KernelBundle::compile(context, callee, second)});
    EXPECT_EQ(result_on(Queue(context, pair[1]), linked), 42);
    EXPECT_EQ(error_of([&] { result_on(Queue(context, pair[0]), linked); }), Errc::kernel_submit);
    EXPECT_EQ(error_of([&] {
                KernelBundle::link(std::array{caller, KernelBundle::compile(context, callee)});
              }),
              Errc::value);

    const auto whole = program_in(context, (std::string(kCallee) + kCaller).c_str());
    ASSERT_EQ(api().clBuildProgram(whole.get(), 1, &id, "", nullptr, nullptr), CL_SUCCESS);
    const KernelBundle built = adopt(whole.get());
    EXPECT_TRUE(std::ranges::equal(built.devices(), second));
    EXPECT_EQ(result_on(Queue(context, pair[1]), built), 42);

    // A program from a binary has its own list of devices, which every driver tells.
    const std::string binary =
        context.impl().driver().compile(pair[1].impl(), std::string(kCallee) + kCaller);
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    const auto loaded = driver::opencl::create("load a program", api().clCreateProgramWithBinary,
                                               static_cast<cl_context>(context.native()), 1, &id,
                                               &size, &bytes, nullptr);
    ASSERT_EQ(api().clBuildProgram(loaded.get(), 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
    const KernelBundle from_binary = KernelBundle::from_native(context, loaded.get());
    EXPECT_TRUE(std::ranges::equal(from_binary.devices(), second));
    EXPECT_EQ(result_on(Queue(context, pair[1]), from_binary), 42);
  }
}

}  // namespace
}  // namespace hetra::testing
