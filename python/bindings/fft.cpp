#include "functions.hpp"

namespace hetra::python {
namespace {

/// NumPy's transform, between views of the two arrays.
void transform_on_host(FftKind kind, const Array& input, const Array& output, std::int64_t n) {
  constexpr std::array kFunctions{"fft", "ifft", "rfft", "irfft"};
  const bool is_forward = kind == FftKind::forward || kind == FftKind::from_real;
  const nb::module_ numpy = nb::module_::import_("numpy");
  const nb::object view = numpy.attr("from_dlpack");
  const nb::object transform = numpy.attr("fft").attr(kFunctions[static_cast<std::size_t>(kind)]);
  // Like every other function, this gives infinities and NaN without a warning.
  const nb::object quietly = numpy.attr("errstate")("all"_a = "ignore")(transform);
  with_room([&] {
    return quietly(view(input), n, "norm"_a = is_forward ? "backward" : "forward",
                   "out"_a = view(output));
  });
}

template <auto kTransform>
void def_transform(nb::module_& module, const char* name) {
  def_function(module, name,
               +[](In x, Axes lengths, Axes axes, FftNorm norm) {
                 return kTransform(x, {axes, lengths, norm, transform_on_host});
               },
               {"x", "s", "axes", "norm"});
}

}  // namespace

void bind_fft(nb::module_& module) {
  def_transform<fft::fftn>(module, "fftn");
  def_transform<fft::ifftn>(module, "ifftn");
  def_transform<fft::rfftn>(module, "rfftn");
  def_transform<fft::irfftn>(module, "irfftn");
  def_transform<fft::hfftn>(module, "hfftn");
  def_transform<fft::ihfftn>(module, "ihfftn");
  def_function(module, "fftfreq", fft::fftfreq, {"n", "d", "options"});
  def_function(module, "rfftfreq", fft::rfftfreq, {"n", "d", "options"});
  def_function(module, "fftshift", fft::fftshift, {"x", "axes"});
  def_function(module, "ifftshift", fft::ifftshift, {"x", "axes"});
}

}  // namespace hetra::python
