// `x[key]` and `x(keys...)`.

#include "support.hpp"

namespace hetra::testing {
namespace {

using Ints = std::vector<int>;

HETRA_ON_EACH_DEVICE(Subscripts);

Array matrix(const Queue& queue) { return reshape(arange(6, queue), {2, 3}); }

TEST_P(Subscripts, Read) {
  const Array x = matrix(queue);
  EXPECT_EQ(x[0].to_vector<int>(), (Ints{0, 1, 2}));
  EXPECT_EQ(x[-1][std::size_t{1}].item<int>(), 4);
  EXPECT_EQ(x(0, 1).item<int>(), 1);
  EXPECT_EQ(x(ellipsis, Slice{1, 3}).to_vector<int>(), (Ints{1, 2, 4, 5}));
  EXPECT_EQ(x(Slice{}, newaxis).shape(), (Dims{2, 1, 3}));
  EXPECT_EQ(x[x > 3].to_vector<int>(), (Ints{4, 5}));
  EXPECT_EQ(x(1, asarray({2, 0}, queue)).to_vector<int>(), (Ints{5, 3}));
  EXPECT_EQ(x(0, x(0, 2)).item<int>(), 2);
}

TEST_P(Subscripts, WriteThroughViews) {
  const Array x = matrix(queue);
  x[0] = x[1];
  x(0, 1) = 9;
  x[1][2] *= 2;
  EXPECT_EQ(x.to_vector<int>(), (Ints{3, 9, 5, 3, 4, 10}));
  x(Slice{}, 0) = {7, 8};
  x[1] -= x[0];
  EXPECT_EQ(x.to_vector<int>(), (Ints{7, 9, 5, 1, -5, 5}));
}

TEST_P(Subscripts, WriteThroughMasksAndIndices) {
  const Array x = matrix(queue);
  x[x > 3] = 0;
  x[x == 2 || x == 3] = {20, 30};
  EXPECT_EQ(x.to_vector<int>(), (Ints{0, 1, 20, 30, 0, 0}));
  x(0, asarray({1, 1, 2}, queue)) += 5;
  EXPECT_EQ(x.to_vector<int>(), (Ints{0, 6, 25, 30, 0, 0}));
  reduce_at(Op::add, x[1], asarray({1, 1, 2}, queue), 5);
  EXPECT_EQ(x[1].to_vector<int>(), (Ints{30, 10, 5}));
}

TEST_P(Subscripts, AreOrdinaryArraysOnceNamed) {
  const Array x = matrix(queue);
  auto row = x[0];
  auto large = x[x > 3];
  row = x[1];
  large += 1;
  large = large * 2;
  EXPECT_EQ(x.to_vector<int>(), (Ints{0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(large.to_vector<int>(), (Ints{10, 12}));
  row() = 0;
  EXPECT_EQ(x.to_vector<int>(), (Ints{0, 1, 2, 0, 0, 0}));
}

TEST_P(Subscripts, RefuseWhatIsOutOfRangeOrReadOnly) {
  Array x = matrix(queue);
  EXPECT_EQ(error_of([&] { x[2]; }), Errc::index);
  EXPECT_EQ(error_of([&] { x[SIZE_MAX]; }), Errc::index);
  EXPECT_EQ(error_of([&] { x(0, 0, 0); }), Errc::index);
  EXPECT_EQ(error_of([&] { x[asarray({2}, queue)] = 1; }), Errc::index);
  EXPECT_EQ(error_of([&] { x[0] = {1, 2}; }), Errc::value);
  x.set_writable(false);
  EXPECT_EQ(error_of([&] { x[0] = 1; }), Errc::value);
  EXPECT_EQ(error_of([&] { x[x > 0] += 1; }), Errc::value);
}

}  // namespace
}  // namespace hetra::testing
