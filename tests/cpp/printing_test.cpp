// Printing. The Python tests compare many more arrays with what NumPy prints.

#include <sstream>

#include "support.hpp"

namespace hetra::testing {
namespace {

HETRA_ON_EACH_DEVICE(Printing);

std::string printed(const auto& value) { return (std::ostringstream() << value).str(); }

TEST(Printing, ShowsShapesTypesScalarsAndDevices) {
  EXPECT_EQ(printed(Dims{2, 3}), "(2, 3)");
  EXPECT_EQ(printed(DType::float32), "float32");
  EXPECT_EQ(printed(UsmKind::shared), "shared");
  EXPECT_EQ(printed(Device("host")), "host:cpu:0");
  EXPECT_EQ(printed(Scalar(true)), "True");
  EXPECT_EQ(printed(Scalar(1'000'000)), "1000000");
  EXPECT_EQ(printed(Scalar(0.1).typed(DType::float32)), "0.1");
  EXPECT_EQ(printed(Array()), "[]");
}

TEST_P(Printing, ShowsViews) {
  const Array x = reshape(arange(6, queue), {2, 3});
  EXPECT_EQ(printed(flip(transpose(x), 0)), "[[2 5]\n [1 4]\n [0 3]]");
  EXPECT_EQ(printed(x(1, 1)), "4");
}

TEST_P(Printing, DownloadsOnlyWhatShows) {
  const Array huge = broadcast_to(arange(7, queue), {1'000'000'000'000, 7});
  EXPECT_EQ(to_string(huge, {.edgeitems = 1}), "[[0 ... 6]\n ...\n [0 ... 6]]");
  EXPECT_EQ(to_string(huge, {.edgeitems = 0}), "[...]");
}

TEST(Printing, FollowsTheOptions) {
  const Array x = {1e-5F, 3.14321F, 20.0F};
  EXPECT_EQ(to_string(x, {.precision = 2}), "[1.00e-05 3.14e+00 2.00e+01]");
  EXPECT_EQ(to_string(arange(4), {.linewidth = 6}), "[0 1\n 2 3]");
  set_print_options({.precision = 2, .suppress = true});
  EXPECT_EQ(printed(x), "[ 0.    3.14 20.  ]");
  set_print_options({});
  EXPECT_EQ(error_of([] { set_print_options({.precision = -1}); }), Errc::value);
  EXPECT_EQ(get_print_options().precision, 8);
}

}  // namespace
}  // namespace hetra::testing
