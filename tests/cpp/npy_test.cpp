// `save` and `load`. The Python tests exchange files with NumPy.

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <sstream>

#include "base/text.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

namespace fs = std::filesystem;
using Ints = std::vector<int>;

HETRA_ON_EACH_DEVICE(NpyStreams);

std::string saved(const Array& x) {
  std::ostringstream stream;
  save(stream, x);
  return stream.str();
}

/// A file of version 1 with this dictionary, and the elements 1 and 2 of uint8.
std::string file_with(std::string_view dictionary) {
  return cat("\x93NUMPY\1", '\0', static_cast<char>(dictionary.size()), '\0', dictionary, "\1\2");
}

std::string refusal_of(const std::string& bytes) {
  std::istringstream stream(bytes);
  try {
    load(stream);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST_P(NpyStreams, HoldOneArrayAfterAnother) {
  const Array x = reshape(arange(6, DType::int16, queue), {2, 3});
  std::istringstream stream(saved(transpose(x)) + saved(x(Slice{}, Slice{.step = -2})));
  const Array first = load(stream, queue);
  EXPECT_EQ(first.queue(), queue);
  EXPECT_EQ(first.dtype(), DType::int16);
  EXPECT_TRUE(first.is_f_contiguous());
  EXPECT_EQ(first.to_vector<int>(), (Ints{0, 3, 1, 4, 2, 5}));
  const Array second = load(stream, queue, DType::float32);
  EXPECT_EQ(second.dtype(), DType::float32);
  EXPECT_EQ(second.to_vector<int>(), (Ints{2, 0, 5, 3}));
}

TEST_P(NpyStreams, TakePendingAndTracedArrays) {
  const Array x = call_fused([&] {
    std::istringstream stream(saved(arange(10'000, queue) * 2));
    return load(stream, queue) + 1;
  });
  EXPECT_EQ(sum(x).item<int>(), 100'000'000);
}

TEST(NpyStreams, MayComeFromOtherWriters) {
  std::istringstream stream(file_with(R"({"shape":(2L,),"fortran_order":False,"descr":"u1"})"));
  EXPECT_EQ(load(stream).to_vector<int>(), (Ints{1, 2}));
}

TEST(NpyStreams, AreRefusedIfCutShortAnywhere) {
  const std::string whole = saved(arange(3));
  for (std::size_t size = 1; size < whole.size(); ++size) {
    const std::string reason = refusal_of(whole.substr(0, size));
    EXPECT_TRUE(reason.ends_with("copy or save it again")) << size << ": " << reason;
  }
}

TEST(NpyStreams, AreRefusedIfTheirHeaderIsDamaged) {
  const auto with_shape = [](std::string_view shape) {
    return file_with(cat("{'descr': '|u1', 'fortran_order': False, 'shape': ", shape, "}"));
  };
  const std::pair<std::string, std::string> cases[] = {
      {"", "empty"},
      {"\x93NUMPY\4\1", "version 4.1"},
      {cat("\x93NUMPY\2", '\0', "\xff\xff\xff\xff"), "4294967295 bytes long"},
      {file_with("{'descr': '|u1'}"), "lacks"},
      {file_with("{'descr': '|u1"), "expected '"},
      {file_with("{'fortran_order': 0}"), "True or False"},
      {with_shape("(2,), 'units': 'm'"), "unknown key 'units'"},
      {with_shape("(2,)} {"), "nothing more"},
      {with_shape("(-2,)"), "length of an axis"},
      {with_shape("(99999999999999999999,)"), "length of an axis"},
      {with_shape("(1000000000000,)"), "cut short"},
      {with_shape("(4294967296, 4294967296)"), "(4294967296, 4294967296)"},
  };
  for (const auto& [bytes, reason] : cases) {
    EXPECT_NE(refusal_of(bytes).find(reason), std::string::npos) << refusal_of(bytes);
  }
}

class NpyFiles : public ::testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder); }
  void TearDown() override { fs::remove_all(folder); }

  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(folder), {}); }

  const fs::path folder = fs::temp_directory_path() / cat("hetra-npy-", getpid());
  const fs::path path = folder / "x.npy";
};

TEST_F(NpyFiles, KeepTheirLinksAndPermissions) {
  save(folder / "x", arange(2));
  fs::permissions(path, fs::perms::owner_all);
  fs::create_symlink(path, folder / "link.npy");
  save(folder / "link.npy", arange(3));
  EXPECT_EQ(load(path).to_vector<int>(), (Ints{0, 1, 2}));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
  EXPECT_EQ(file_count(), 2);
}

TEST_F(NpyFiles, KeepTheirContentsIfWritingFails) {
  const Device host("host");
  save(path, arange(2, host));
  const Array large = asarray(Ints(100'000), host);
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{4096, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto error = error_of([&] { save(path, large); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(error, Errc::value);
  EXPECT_EQ(load(path).to_vector<int>(), (Ints{0, 1}));
  EXPECT_EQ(file_count(), 1);
}

TEST_F(NpyFiles, ThatCannotBeReachedAreErrors) {
  EXPECT_EQ(error_of([&] { load(path); }), Errc::value);
  EXPECT_EQ(error_of([&] { load(folder); }), Errc::value);
  EXPECT_EQ(error_of([&] { save(folder / "missing" / "x.npy", arange(2)); }), Errc::value);
  fs::create_directory(path);
  EXPECT_EQ(error_of([&] { save(path, arange(2)); }), Errc::value);
  EXPECT_EQ(file_count(), 1);
  std::ostream closed(nullptr);
  EXPECT_EQ(error_of([&] { save(closed, arange(2)); }), Errc::value);
}

}  // namespace
}  // namespace hetra::testing
