#include "hetra/device_info.hpp"

namespace hetra {

bool DeviceInfo::has(Aspect aspect) const {
  switch (aspect) {
#define HETRA_ASPECT(name, description) \
  case Aspect::name:                    \
    return has_aspect_##name;
#include "hetra/aspects.def"
#undef HETRA_ASPECT
  }
  return false;
}

std::uint32_t DeviceInfo::preferred_vector_width(DType dtype) const {
  if (is_complex(dtype)) return (preferred_vector_width(real_type(dtype)) + 1) / 2;
  const bool is_real = is_inexact(dtype);
  switch (size_of(dtype)) {
    case 1:
      return preferred_vector_width_char;
    case 2:
      return is_real ? preferred_vector_width_half : preferred_vector_width_short;
    case 4:
      return is_real ? preferred_vector_width_float : preferred_vector_width_int;
    default:
      return is_real ? preferred_vector_width_double : preferred_vector_width_long;
  }
}

}  // namespace hetra
