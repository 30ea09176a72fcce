// Integrates 4 / (1 + x^2) over [0, 1] with arrays, and where it can with a kernel of its own too.

#include <hetra/hetra.hpp>
#include <iostream>
#include <vector>

namespace {

constexpr std::int64_t kSteps = 1 << 16;

constexpr std::string_view kSource = R"(
kernel void curve(global float* x, float height) {
  const size_t i = get_global_id(0);
  x[i] = height / (1 + x[i] * x[i]);
})";

void integrate(const hetra::Queue& queue) {
  const hetra::ArrayOptions options{.dtype = hetra::DType::float32, .queue = queue};
  const hetra::Array x = hetra::linspace(0, 1, kSteps, false, options) + 0.5 / kSteps;
  std::cout << "arrays: " << hetra::mean(4 / (1 + x * x)).item().real() << '\n';

  if (!queue.device().info().can_compile(hetra::Language::opencl)) return;
  const auto bundle =
      hetra::KernelBundle::build(queue.context(), {hetra::Language::opencl, kSource});
  const std::vector<hetra::KernelArgument> arguments{x, 4.0F};
  queue.submit(bundle.kernel("curve"), arguments, {.global = {kSteps}});
  std::cout << "kernel: " << hetra::mean(x).item().real() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    integrate(hetra::Queue(argc > 1 ? hetra::Device(argv[1]) : hetra::Device()));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
