#include "runtime/kernels/disk_cache.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace hetra::runtime {
namespace {

namespace fs = std::filesystem;

class Disk : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder); }
  fs::path only_entry() const { return *fs::directory_iterator(folder); }

  fs::path folder = fs::temp_directory_path() / ("hetra-test-" + std::to_string(getpid()));
  DiskCache cache{folder, 10'000};
};

TEST_F(Disk, GivesBackWhatWasPut) {
  const std::string value("a\0\nb", 4);
  cache.put("key", value);
  EXPECT_EQ(DiskCache(folder, 10'000).get("key"), value);
  EXPECT_EQ(cache.get("other"), std::nullopt);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

TEST_F(Disk, ATruncatedOrChangedEntryIsAMiss) {
  cache.put("key", "value");
  for (auto size = fs::file_size(only_entry()); size-- > 0;) {
    cache.put("key", "value");
    std::fstream(only_entry()).seekp(static_cast<std::streamoff>(size)).put('?');
    ASSERT_EQ(cache.get("key"), std::nullopt);
    fs::resize_file(only_entry(), size);
    ASSERT_EQ(cache.get("key"), std::nullopt);
  }
}

TEST_F(Disk, IgnoresAnEntryThatOthersCouldWrite) {
  cache.put("key", "value");
  fs::permissions(only_entry(), fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(cache.get("key"), std::nullopt);
}

TEST_F(Disk, StaysBoundedAndSparesOtherFiles) {
  fs::create_directories(folder);
  std::ofstream(folder / "notes") << "mine";
  for (int i = 0; i < 100; ++i) cache.put(std::to_string(i), std::string(900, 'x'));
  EXPECT_LE(std::distance(fs::directory_iterator(folder), {}), 12);
  EXPECT_TRUE(fs::exists(folder / "notes"));
}

TEST_F(Disk, WhatAKilledWriterLeftIsNeverReadAndIsEvicted) {
  cache.put("key", "value");
  const fs::path left = only_entry().string() + ".Ab12Cd";
  fs::rename(only_entry(), left);
  EXPECT_EQ(cache.get("key"), std::nullopt);
  fs::last_write_time(left, fs::last_write_time(left) - std::chrono::hours(1));
  for (int i = 0; i < 20; ++i) cache.put(std::to_string(i), std::string(900, 'x'));
  EXPECT_FALSE(fs::exists(left));
}

TEST_F(Disk, AFolderThatCannotBeWrittenIsNoError) {
  DiskCache nowhere("/dev/null/cache", 10'000);
  nowhere.put("key", "value");
  EXPECT_EQ(nowhere.get("key"), std::nullopt);
}

}  // namespace
}  // namespace hetra::runtime
