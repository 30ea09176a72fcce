#include "hetra/fft.hpp"
#include "array/functions.hpp"

namespace hetra::python {
namespace {

template <auto kTransform>
void def_transform(nb::module_& module, const char* name) {
  def_function(module, name,
               +[](In x, Axes lengths, Axes axes, FftNorm norm) {
                 return kTransform(x, {axes, lengths, norm});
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
