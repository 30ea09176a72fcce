// What is particular to Level Zero, and out of Python's reach.

#include "driver/level_zero/device.hpp"
#include "fake_device.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

namespace ze = driver::level_zero;

TEST(LevelZeroRank, IsBelowOtherBackEndsForAGpuAndAboveTheHost) {
  const FakePlatform platform(driver::Dialect::opencl, 1);
  const auto score = [&](Backend backend) {
    platform.devices[0]->info.backend = backend;
    platform.devices[0]->info.device_type = DeviceType::gpu;
    return Device(*platform.devices[0]).default_selector_score();
  };
  EXPECT_LT(score(Backend::level_zero), score(Backend::opencl));
  EXPECT_LT(score(Backend::level_zero), score(Backend::cuda));
  EXPECT_GT(score(Backend::level_zero), Device("host").default_selector_score());
}

TEST(LevelZeroClock, CountsOnWhenTheTimerWrapsAround) {
  auto properties = ze::blank<ze_device_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2);
  properties.timerResolution = 19'200'000;
  properties.timestampValidBits = 32;
  const ze::Clock clock(nullptr, properties);
  constexpr std::int64_t kTurn = std::int64_t{1} << 32;
  EXPECT_EQ(clock.unwrap(5, 3 * kTurn - 2), 3 * kTurn + 5);
  EXPECT_EQ(clock.unwrap(kTurn - 2, 3 * kTurn + 5), 3 * kTurn - 2);
  EXPECT_EQ(clock.unwrap(0xABCD * kTurn + 7, 0), 7);  // The other bits mean nothing.
  constexpr std::int64_t kYear = 365 * 24 * 3600;
  EXPECT_EQ(clock.nanoseconds(kYear * 19'200'000 + 96), kYear * 1'000'000'000 + 5000);
}

using LevelZero = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(Devices, LevelZero, ::testing::ValuesIn(get_devices(Backend::level_zero)),
                         device_label);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(LevelZero);

TEST_P(LevelZero, AdoptsAListThatWasMadeElsewhere) {
  const Context context({&GetParam(), 1});
  const ze::LevelZeroDevice& device = ze::ours(GetParam().impl());
  auto description = ze::blank<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  description.ordinal = device.engine;
  const auto list = ze::create<ze_command_list_handle_t>(
      "create a list", ze::api().zeCommandListCreateImmediate,
      static_cast<ze_context_handle_t>(context.native()), device.handle, &description);

  const Queue own(context, GetParam());
  const Memory memory(own, UsmKind::device, 4 * sizeof(int));
  own.wait();  // It may still be poisoning the block.
  const int seven = 7;
  ze::check(ze::api().zeCommandListAppendMemoryFill(list.get(), memory.data(), &seven, sizeof seven,
                                                    memory.size(), nullptr, 0, nullptr),
            "fill memory");
  EXPECT_EQ(read<int>(Queue::from_native(context, list.get()), memory), std::vector(4, 7));

  EXPECT_EQ(error_of([&] { Queue::from_native(context, nullptr); }), Errc::value);
  EXPECT_EQ(error_of([&] { Event::from_native(context, nullptr); }), Errc::value);
  if (queue.context().devices().size() > 1) {
    EXPECT_EQ(error_of([&] { Queue::from_native(queue.context(), list.get()); }), Errc::value);
  }
}

TEST_P(LevelZero, PassesANullPointer) {
  const KernelSource source{Language::opencl, R"(
      kernel void is_null(global int* out, global int* pointer) { *out = pointer == 0; })"};
  const Memory out(queue, UsmKind::device, sizeof(int));
  const void* const null = nullptr;
  const std::vector<KernelArgument> arguments{
      out, {KernelArgument::Kind::pointer, static_cast<const void*>(&null), sizeof null}};
  queue.submit(KernelBundle::build(queue.context(), source, {&GetParam(), 1}).kernel("is_null"),
               arguments, {{1}, {}});
  EXPECT_EQ(read<int>(queue, out), std::vector{1});
}

}  // namespace
}  // namespace hetra::testing
