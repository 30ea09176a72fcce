#include "ops/io/npy_header.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <istream>
#include <optional>
#include <string_view>
#include <utility>

#include "base/text.hpp"

namespace hetra {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kAlignment = 64;
/// Far more than an array of numbers needs.
constexpr std::size_t kLongestDictionary = 1 << 20;
constexpr char kNativeOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr char kForeignOrder = kNativeOrder == '<' ? '>' : '<';

/// How other files start, and what to do with them.
constexpr auto kOtherFormats = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"PK", "an .npz or another zip archive; unzip it, and load the files inside"},
    {"\x1f\x8b", "compressed with gzip; decompress it first"},
    {"\x89HDF", "an HDF5 file; convert it with h5py and numpy.save"},
    {"\x80", "a pickle; convert it with numpy.save"},
});

/// NumPy's name for a type without its byte order, such as "f4".
std::string type_code(DType dtype) {
  constexpr std::string_view kLetterOfKind = "buifc";
  return cat(kLetterOfKind[static_cast<std::size_t>(kind_of(dtype))], size_of(dtype));
}

/// Reads a dictionary such as `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
class DictionaryParser {
 public:
  explicit DictionaryParser(std::string_view text) : rest_(text) {}

  NpyHeader parse() {
    std::optional<std::string_view> type;
    std::optional<bool> is_fortran;
    std::optional<Dims> shape;
    parse_items("{", "}", [&] {
      const std::string_view key = parse_string();
      expect(":");
      if (key == "descr") {
        if (accept("[")) fail(Errc::value, "it holds records, not numbers; save each field alone");
        type = parse_string();
      } else if (key == "fortran_order") {
        is_fortran = parse_bool();
      } else if (key == "shape") {
        shape = parse_shape();
      } else {
        fail(Errc::value, "its header has the unknown key '", key.substr(0, kQuoted), "'");
      }
    });
    if (!trim(rest_).empty()) fail_for("nothing more");
    if (!type || !is_fortran || !shape) {
      fail(Errc::value, "its header lacks one of 'descr', 'fortran_order' and 'shape'");
    }
    return {type_named(*type), *shape, *is_fortran, type->starts_with(kForeignOrder)};
  }

 private:
  /// The most characters of the file that a message quotes.
  static constexpr std::size_t kQuoted = 20;

  static DType type_named(std::string_view name) {
    const std::string_view code = name.substr(name.find_first_of("<>|=") == 0 ? 1 : 0);
    for (std::size_t row = 0; row < kDTypes.size(); ++row) {
      if (type_code(static_cast<DType>(row)) == code) return static_cast<DType>(row);
    }
    fail(Errc::value, "it holds the type '", name.substr(0, kQuoted),
         "', which hetra lacks; save booleans, integers, or real or complex numbers of up to ",
         "double precision");
  }

  [[noreturn]] void fail_for(std::string_view wanted) const {
    fail(Errc::value, "its header is damaged: expected ", wanted, " at \"",
         trim(rest_).substr(0, kQuoted), "\"");
  }

  bool accept(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_for(token);
  }

  /// Items between brackets, with commas between them and perhaps after the last.
  template <class ParseItem>
  void parse_items(std::string_view open, std::string_view close, const ParseItem& parse_item) {
    expect(open);
    while (!accept(close)) {
      parse_item();
      if (!accept(",")) return expect(close);
    }
  }

  std::string_view parse_string() {
    for (const std::string_view quote : {"'", "\""}) {
      if (!accept(quote)) continue;
      const std::string_view text = rest_.substr(0, rest_.find(quote));
      rest_.remove_prefix(text.size());
      expect(quote);
      return text;
    }
    fail_for("a string");
  }

  bool parse_bool() {
    if (accept("True")) return true;
    if (accept("False")) return false;
    fail_for("True or False");
  }

  Dims parse_shape() {
    Dims shape;
    parse_items("(", ")", [&] {
      std::int64_t extent = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (error != std::errc() || extent < 0) fail_for("the length of an axis");
      rest_.remove_prefix(end - rest_.data());
      accept("L");  // Python 2 wrote this after an integer.
      shape.push_back(extent);
    });
    return shape;
  }

  std::string_view rest_;
};

/// `count` bytes, or as many as are left.
std::string read_up_to(std::istream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

std::string read_exactly(std::istream& stream, std::size_t count) {
  std::string bytes = read_up_to(stream, count);
  if (bytes.size() != count) fail(Errc::value, "it ends within its header; copy or save it again");
  return bytes;
}

void check_magic(std::string_view start) {
  if (start.empty()) fail(Errc::value, "it is empty, or cannot be read");
  if (kMagic.starts_with(start)) return;
  for (const auto& [signature, what] : kOtherFormats) {
    if (start.starts_with(signature)) fail(Errc::value, "it is ", what);
  }
  fail(Errc::value, "it does not start with the format's magic string; write it with numpy.save");
}

}  // namespace

NpyHeader read_npy_header(std::istream& stream) {
  check_magic(read_up_to(stream, kMagic.size()));
  const std::string version = read_exactly(stream, 2);
  const int major = static_cast<unsigned char>(version[0]);
  const int minor = static_cast<unsigned char>(version[1]);
  if (major < 1 || major > 3 || minor != 0) {
    fail(Errc::value, "it has version ", major, ".", minor, ", not 1.0, 2.0 or 3.0");
  }
  std::size_t length = 0;
  std::size_t shift = 0;
  for (const char byte : read_exactly(stream, major == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << std::exchange(shift, shift + 8);
  }
  if (length > kLongestDictionary) {
    fail(Errc::value, "its header is damaged: it claims to be ", length, " bytes long");
  }
  return DictionaryParser(read_exactly(stream, length)).parse();
}

std::string npy_header_bytes(const NpyHeader& header) {
  const char order = header.is_swapped ? kForeignOrder : kNativeOrder;
  std::string dictionary =
      cat("{'descr': '", size_of(header.dtype) == 1 ? '|' : order, type_code(header.dtype),
          "', 'fortran_order': ", header.is_fortran ? "True" : "False", ", 'shape': ", header.shape,
          ", }");
  // Two bytes each for the version and the length, and one for the closing newline.
  const std::size_t unpadded = kMagic.size() + 4 + dictionary.size() + 1;
  dictionary.append(-unpadded % kAlignment, ' ').push_back('\n');
  return cat(kMagic, '\1', '\0', static_cast<char>(dictionary.size() % 256),
             static_cast<char>(dictionary.size() / 256), dictionary);
}

}  // namespace hetra
