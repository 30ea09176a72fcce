#include <gtest/gtest.h>

#include <array>

#include "plan/plans.hpp"

namespace hetra::plan {
namespace {

std::array<std::byte, 4096> memory;

Space space_of(const Dims& extents, std::initializer_list<std::pair<std::int64_t, Dims>> streams) {
  Space space(extents);
  for (const auto& [offset, strides] : streams) {
    space.add({memory.data(), offset, DType::int8}, strides);
  }
  return space;
}

TEST(MapPlan, JoinsPermutedAndReversedAxesIntoOneLoop) {
  const MapPlan plan = plan_map(space_of({4, 1, 5}, {{3, {-1, 9, 4}}, {103, {-1, 0, 4}}}), 1);
  EXPECT_EQ(plan.space.extents(), Dims{20});
  EXPECT_EQ(plan.space.streams()[1].offset, 100);
  EXPECT_FALSE(plan.transposed);
}

TEST(MapPlan, PutsATransposedInputsAxisNextToTheLast) {
  const MapPlan plan = plan_map(space_of({7, 2, 40}, {{0, {1, 7, 14}}, {0, {80, 40, 1}}}), 1);
  EXPECT_EQ(plan.space.extents(), (Dims{2, 7, 40}));
  EXPECT_TRUE(plan.transposed);
}

TEST(ReducePlan, EndsWithTheGroupThatIsFasterInMemory) {
  const Space space = space_of({2, 3, 4}, {{0, {12, 4, 1}}});
  const ReducePlan rows = plan_reduce(space, 0b110, false);
  EXPECT_TRUE(rows.reduces_last);
  EXPECT_EQ(rows.space.extents(), (Dims{2, 12}));
  const ReducePlan columns = plan_reduce(space, 0b010, false);
  EXPECT_FALSE(columns.reduces_last);
  EXPECT_EQ(columns.space.extents(), (Dims{3, 2, 4}));
}

TEST(Overlap, IsHarmlessOnlyInStepOrApart) {
  const Space space = space_of({10}, {{0, {1}}, {0, {1}}, {10, {1}}, {9, {1}}, {0, {0}}});
  EXPECT_FALSE(may_clobber(space, 0, 1));
  EXPECT_FALSE(may_clobber(space, 0, 2));
  EXPECT_TRUE(may_clobber(space, 0, 3));
  EXPECT_TRUE(may_clobber(space, 0, 4));
}

}  // namespace
}  // namespace hetra::plan
