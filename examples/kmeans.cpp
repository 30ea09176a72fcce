// Reduces a photograph to a few colours with k-means, on each device: kmeans.py in C++.
//
// Pictures are binary PPM files, which ImageMagick makes with `convert photo.jpg photo.ppm`.

#include <algorithm>
#include <chrono>
#include <fstream>
#include <hetra/hetra.hpp>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <sstream>

namespace {

using hetra::Array, hetra::DType, hetra::newaxis, hetra::Slice;

/// The index of the nearest of `centres` (3 x k) for each of `pixels` (3 x n).
Array nearest(const Array& pixels, const Array& centres) {
  const auto squared = [&](int c) { return square(pixels[c] - centres(c, Slice{}, newaxis)); };
  return argmin(squared(0) + squared(1) + squared(2), 0);
}

/// The sum (3 x k) and the number (k) of the pixels that are nearest each centre.
std::pair<Array, Array> tally(const Array& pixels, const Array& centres) {
  const Array clusters = hetra::arange(centres.shape()[1], pixels.queue());
  const Array members = nearest(pixels, centres) == clusters(Slice{}, newaxis);
  return {sum(members * pixels(Slice{}, newaxis), 2), sum(members, 1, false, pixels.dtype())};
}

/// Runs Lloyd's algorithm, and gives each pixel's new colour (n x 3 bytes).
std::vector<std::uint8_t> kmeans(const Array& pixels, Array centres, int rounds) {
  for (int done = 0; done < rounds; ++done) {
    const auto [totals, counts] = hetra::call_fused(tally, pixels, centres);
    centres = where(counts > 0, totals / maximum(counts, 1), centres);
  }
  const Array palette = astype(round(transpose(centres)), DType::uint8);
  return palette[hetra::call_fused(nearest, pixels, centres)].to_vector<std::uint8_t>();
}

/// A picture as height x width x 3 bytes.
Array read_picture(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path);
  const auto number = [&] {
    for (std::string comment; (file >> std::ws).peek() == '#';) std::getline(file, comment);
    int value = 0;
    return file >> value ? value : 0;
  };
  const bool is_ppm = file.get() == 'P' && file.get() == '6';
  const std::int64_t width = number();
  const std::int64_t height = number();
  if (!is_ppm || width < 1 || height < 1 || number() != 255) {
    throw std::runtime_error(path + " is no binary PPM of 8 bits; convert it with ImageMagick");
  }
  const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file.ignore()), {});
  if (std::ssize(bytes) / 3 < width * height) throw std::runtime_error(path + " is cut short");
  return hetra::asarray(bytes.data(), {height, width, 3}, hetra::Device("host"));
}

void write_picture(const std::string& path, const hetra::Dims& shape,
                   const std::vector<std::uint8_t>& bytes) {
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << shape[1] << ' ' << shape[0] << "\n255\n";
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

/// Runs k-means on each device, compares the pictures with the first, and saves them.
void run(const Array& photograph, int colours, int rounds) {
  const Array pixels =
      astype(transpose(reshape(photograph, {-1, 3})), DType::float32, hetra::Order::c);
  auto generator = hetra::random::default_rng(0, pixels.queue());
  const Array centres = pixels(Slice{}, generator.integers(0, pixels.shape()[1] - 1, {colours}));
  std::cout << photograph.shape()[1] << " x " << photograph.shape()[0] << " pixels, " << colours
            << " colours, " << rounds << " rounds\n"
            << std::fixed << std::setprecision(1);

  Array first;
  for (const hetra::Device device : hetra::get_devices()) {
    std::string name = device.filter_string();
    std::cout << std::left << std::setw(15) << name << std::flush;
    if (!device.info().offers(hetra::UsmKind::device)) {
      std::cout << "cannot hold arrays: its driver has no USM or SVM\n";
      continue;
    }
    const Array inputs[] = {pixels.to_device(device), centres.to_device(device)};
    kmeans(inputs[0], inputs[1], 2);  // This compiles the kernels.
    const auto start = std::chrono::steady_clock::now();
    const std::vector<std::uint8_t> bytes = kmeans(inputs[0], inputs[1], rounds);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

    // Sums round differently, which can move a pixel that is halfway between two colours.
    const Array picture = hetra::asarray(bytes, photograph.shape(), DType::int16, pixels.queue());
    if (!first.has_value()) first = picture;
    const double agreement = 100 * mean(all(abs(picture - first) <= 1, -1)).item<double>();
    if (agreement < 99.5) throw std::runtime_error("too few pixels agree with the first picture");
    std::ranges::replace(name, ':', '-');
    const std::string path = "kmeans-" + name + ".ppm";
    write_picture(path, photograph.shape(), bytes);
    std::cout << time.count() << " ms; " << agreement << "% of pixels agree; saved " << path
              << '\n';
  }
}

/// The count that an argument spells, or 0 if it is anything else.
int count_in(const char* argument) {
  std::istringstream text(argument);
  int count = 0;
  return text >> count && text.eof() ? count : 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const int colours = argc > 2 ? count_in(argv[2]) : 16;
    const int rounds = argc > 3 ? count_in(argv[3]) : 20;
    if (argc < 2 || argc > 4 || colours < 1 || rounds < 1) {
      std::cerr << "usage: kmeans PICTURE.ppm [COLOURS [ROUNDS]], with counts of at least 1\n";
      return 2;
    }
    run(read_picture(argv[1]), colours, rounds);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
