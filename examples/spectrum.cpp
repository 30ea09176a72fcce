// Finds the tone in a signal with a Fourier transform, transforms back, and inverts a matrix.

#include <hetra/hetra.hpp>
#include <iostream>
#include <numbers>

namespace {

constexpr std::int64_t kSamples = 1000;

const char* verdict(const hetra::Array& actual, const hetra::Array& expected) {
  return hetra::allclose(actual, expected, 1e-5).item().real() != 0 ? "right" : "wrong";
}

void run(const hetra::Queue& queue) {
  const hetra::ArrayOptions options{.dtype = hetra::DType::float32, .queue = queue};
  const hetra::Array time = hetra::linspace(0, 1, kSamples, false, options);
  const hetra::Array signal = hetra::sin(2 * std::numbers::pi * 50 * time);
  const hetra::Array spectrum = hetra::fft::rfftn(signal);
  std::cout << "tone: " << hetra::argmax(hetra::abs(spectrum)).item().real() << " Hz\n";
  std::cout << "inverse transform: " << verdict(hetra::fft::irfftn(spectrum), signal) << '\n';

  const hetra::Array identity = hetra::eye(4, 4, 0, options);
  const hetra::Array matrix = 3 * identity + hetra::eye(4, 4, 1, options);
  const hetra::Array product = hetra::matmul(matrix, hetra::linalg::inv(matrix));
  std::cout << "inverse matrix: " << verdict(product, identity) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(hetra::Queue(argc > 1 ? hetra::Device(argv[1]) : hetra::Device()));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
