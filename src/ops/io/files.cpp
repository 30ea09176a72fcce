#include "hetra/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "array/access.hpp"
#include "base/files.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "ops/io/npy_header.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra {
namespace {

/// An uninitialised array on the host whose memory is laid out as the file's elements are.
Array staging_for(const NpyHeader& header) {
  const Queue& host = runtime::host_queue();
  const Memory memory(host, UsmKind::device, check_shape(header.shape, size_of(header.dtype)));
  const Dims strides = contiguous_strides(header.shape, header.is_fortran ? Order::f : Order::c);
  return {host, memory, header.dtype, {header.shape, strides}};
}

std::span<char> bytes_of(const Array& staging) {
  return {reinterpret_cast<char*>(address_of(staging)),
          static_cast<std::size_t>(staging.size() * size_of(staging.dtype()))};
}

/// Nothing for a stream that cannot seek, such as a pipe.
std::optional<std::int64_t> bytes_left(std::istream& stream) {
  std::streambuf& buffer = *stream.rdbuf();
  const std::streamoff here = buffer.pubseekoff(0, std::ios::cur, std::ios::in);
  if (here < 0) return std::nullopt;
  const std::streamoff end = buffer.pubseekoff(0, std::ios::end, std::ios::in);
  if (end < 0) return std::nullopt;
  buffer.pubseekpos(here, std::ios::in);
  return end - here;
}

Array read_array(std::istream& stream) {
  const NpyHeader header = read_npy_header(stream);
  const std::int64_t needed = check_shape(header.shape, size_of(header.dtype));
  const auto check_has = [&](std::int64_t held) {
    if (held >= needed) return;
    fail(Errc::value, "it is cut short: ", header.dtype, " of shape ", header.shape, " takes ",
         needed, " bytes, and it has ", held, "; copy or save it again");
  };
  // A damaged header must not make this allocate more than the file holds.
  check_has(bytes_left(stream).value_or(needed));
  Array staging = staging_for(header);
  const std::span<char> bytes = bytes_of(staging);
  check_has(stream.read(bytes.data(), needed).gcount());
  if (header.is_swapped) {
    const std::size_t part = size_of(real_type(header.dtype));
    for (std::size_t at = 0; at < bytes.size(); at += part) {
      std::ranges::reverse(bytes.subspan(at, part));
    }
  }
  return staging;
}

Array load_named(std::istream& stream, std::string_view name, const ArrayOptions& options) {
  Array staging;
  try {
    staging = read_array(stream);
  } catch (const Error& error) {
    fail(error.code(), "cannot load ", name, " as a .npy file: ", error.what());
  }
  return asarray(staging, placed(options));
}

/// Calls `write` with the header and the elements of the file for `x`.
template <class Write>
void with_contents(const Array& x, const Write& write) {
  const NpyHeader header{x.dtype(), x.shape(), x.is_f_contiguous() && !x.is_c_contiguous()};
  const Array staging = staging_for(header);
  transfer(staging, x);
  const std::span<char> bytes = bytes_of(staging);
  write(npy_header_bytes(header), std::string_view(bytes.data(), bytes.size()));
}

}  // namespace

Array load(const std::filesystem::path& path, const ArrayOptions& options) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    fail(Errc::value, "cannot open ", path.native(), ": ", std::generic_category().message(errno));
  }
  return load_named(file, path.native(), options);
}

Array load(std::istream& stream, const ArrayOptions& options) {
  return load_named(stream, "the stream", options);
}

void save(const std::filesystem::path& path, const Array& x) {
  const std::string& name = path.native();
  with_contents(x, [&](std::string_view header, std::string_view elements) {
    replace_file(name.ends_with(".npy") ? name : name + ".npy", {header, elements});
  });
}

void save(std::ostream& stream, const Array& x) {
  with_contents(x, [&](std::string_view header, std::string_view elements) {
    stream.write(header.data(), static_cast<std::streamsize>(header.size()));
    stream.write(elements.data(), static_cast<std::streamsize>(elements.size()));
  });
  if (!stream.flush()) fail(Errc::value, "cannot save the array: writing to the stream failed");
}

}  // namespace hetra
