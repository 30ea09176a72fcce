// Numbers as NumPy prints them, alone and in arrays.

#include "ops/io/number_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "hetra/data_types.hpp"

namespace hetra {
namespace {

using Notation = std::chars_format;

template <class... Precision>
std::string digits_of(std::floating_point auto value, Notation notation, Precision... precision) {
  // The longest is the least double in fixed notation.
  std::array<char, 400> text{};
  char* const first = text.data();
  return {first, std::to_chars(first, first + text.size(), value, notation, precision...).ptr};
}

/// The number with the fewest decimal digits that rounds to `value` in the real type `type`.
double shortest(double value, DType type) {
  for (int precision = 0; type != DType::float64; ++precision) {
    const std::string text = digits_of(value, Notation::scientific, precision);
    double rounded = 0;
    std::from_chars(text.data(), text.data() + text.size(), rounded);
    if (Scalar(rounded).typed(type).real() == value) return rounded;
  }
  return value;
}

/// A finite number as `whole.fraction`, and in scientific notation its exponent, such as "+08".
struct Decimal {
  explicit Decimal(std::string_view text) {
    const std::string_view mantissa = text.substr(0, text.find('e'));
    whole = mantissa.substr(0, mantissa.find('.'));
    fraction = mantissa.substr(std::min(whole.size() + 1, mantissa.size()));
    exponent = text.substr(std::min(mantissa.size() + 1, text.size()));
  }

  std::string whole;
  std::string fraction;
  std::string exponent;
};

/// With as many digits after the point as tell `value` from its neighbours, up to `precision`.
Decimal decimal_of(double value, DType type, Notation notation, std::int64_t precision) {
  Decimal decimal(digits_of(shortest(value, type), notation));
  if (std::ssize(decimal.fraction) > precision) {
    decimal = Decimal(digits_of(value, notation, static_cast<int>(precision)));
    decimal.fraction.erase(decimal.fraction.find_last_not_of('0') + 1);
  }
  return decimal;
}

const char* non_finite_text(double value) {
  return std::isnan(value) ? "nan" : value < 0 ? "-inf" : "inf";
}

std::string with_sign(const std::string& text) { return text.starts_with('-') ? text : '+' + text; }

std::string right_aligned(const std::string& text, std::size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

void align_right(std::vector<std::string>& texts, std::size_t width) {
  for (const std::string& text : texts) width = std::max(width, text.size());
  for (std::string& text : texts) text = right_aligned(text, width);
}

/// Magnitudes from this on get an exponent, since `type` has too few digits to fill them.
double least_with_exponent(DType type, int most_digits) {
  return std::pow(10.0, type == DType::float64 ? most_digits : finfo(type).precision);
}

Notation notation_for(std::span<const double> values, DType type, bool suppress) {
  double least = std::numeric_limits<double>::infinity();
  double greatest = 0;
  for (const double value : values) {
    if (!std::isfinite(value) || value == 0) continue;
    least = std::min(least, std::abs(value));
    greatest = std::max(greatest, std::abs(value));
  }
  const auto in_type = [&](double value) { return Scalar(value).typed(type).real(); };
  const bool has_small = least < in_type(1e-4) || in_type(greatest / least) > 1000;
  return greatest >= least_with_exponent(type, 8) || (has_small && !suppress) ? Notation::scientific
                                                                              : Notation::fixed;
}

/// The points of these texts line up.
std::vector<std::string> real_texts(std::span<const double> values, DType type,
                                    const PrintOptions& options, bool shows_plus) {
  const Notation notation = notation_for(values, type, options.suppress);
  std::size_t fraction_width = 0;
  std::size_t exponent_width = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    const Decimal decimal = decimal_of(value, type, notation, options.precision);
    fraction_width = std::max(fraction_width, decimal.fraction.size());
    exponent_width = std::max(exponent_width, decimal.exponent.size());
  }
  const auto finite_text = [&](double value) {
    if (notation == Notation::fixed) {
      Decimal decimal = decimal_of(value, type, notation, options.precision);
      decimal.fraction.resize(fraction_width, ' ');
      return cat(decimal.whole, '.', decimal.fraction);
    }
    Decimal decimal(digits_of(value, notation, static_cast<int>(fraction_width)));
    decimal.exponent.insert(1, exponent_width - std::min(exponent_width, decimal.exponent.size()),
                            '0');
    return cat(decimal.whole, '.', decimal.fraction, 'e', decimal.exponent);
  };
  std::vector<std::string> texts;
  for (const double value : values) {
    const std::string text = std::isfinite(value) ? finite_text(value) : non_finite_text(value);
    texts.push_back(shows_plus ? with_sign(text) : text);
  }
  align_right(texts, 0);
  return texts;
}

/// A real number on its own. `ending` follows one that would otherwise look like an integer.
std::string lone_real(double value, DType type, std::string_view ending) {
  if (!std::isfinite(value)) return non_finite_text(value);
  const double magnitude = std::abs(value);
  const bool is_fixed =
      value == 0 || (magnitude >= 1e-4 && magnitude < least_with_exponent(type, 16));
  const std::string text =
      digits_of(shortest(value, type), is_fixed ? Notation::fixed : Notation::scientific);
  return text.find_first_of(".e") == std::string::npos ? cat(text, ending) : text;
}

}  // namespace

std::string detail::printed(const Scalar& number) {
  const DType type = real_type(number.dtype());
  if (type == DType::boolean) return number.real() != 0 ? "True" : "False";
  if (is_integer(type)) return digits_of(number.real(), Notation::fixed);
  const auto real = static_cast<double>(number.real());
  if (!is_complex(number.dtype())) return lone_real(real, type, ".0");
  std::string imag = lone_real(number.imag(), type, "") + 'j';
  if (real == 0 && !std::signbit(real)) return imag;
  return cat('(', lone_real(real, type, ""), with_sign(imag), ')');
}

std::vector<std::string> aligned_texts(std::span<const Scalar> numbers, DType dtype,
                                       const PrintOptions& options) {
  std::vector<std::string> texts;
  if (!is_inexact(dtype)) {
    for (const Scalar& number : numbers) texts.push_back(detail::printed(number));
    align_right(texts, dtype == DType::boolean ? std::string_view("False").size() : 0);
    return texts;
  }
  std::vector<double> reals;
  std::vector<double> imags;
  for (const Scalar& number : numbers) {
    reals.push_back(static_cast<double>(number.real()));
    imags.push_back(number.imag());
  }
  texts = real_texts(reals, real_type(dtype), options, false);
  if (!is_complex(dtype)) return texts;
  std::vector<std::string> endings = real_texts(imags, real_type(dtype), options, true);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    texts[i] += endings[i].insert(endings[i].find_last_not_of(' ') + 1, "j");
  }
  return texts;
}

}  // namespace hetra
