// The settings, and the lifetimes of objects.

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "test_driver.hpp"

namespace ze_test {
namespace {

const char* setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no test sets any.
  return value != nullptr ? value : otherwise;
}

}  // namespace

void violated(const char* rule, std::source_location where) {
  std::fprintf(stderr, "%s:%u: Level Zero requires that %s\n", where.file_name(), where.line(),
               rule);
  std::abort();
}

bool is_at_least(unsigned minor) {
  return std::strtoul(setting("ZE_TEST_DRIVER_VERSION", "3"), nullptr, 10) >= minor;
}

bool has_fault(std::string_view name) { return setting("ZE_TEST_DRIVER_FAULT", "") == name; }

void Progress::merge(const Progress& other) {
  for (const auto& [list, count] : other.counts_) counts_[list] = std::max(counts_[list], count);
}

bool Progress::covers(const Progress& other) const {
  return std::ranges::all_of(other.counts_, [&](const auto& theirs) {
    const auto ours = counts_.find(theirs.first);
    return ours != counts_.end() && ours->second >= theirs.second;
  });
}

State& state() {
  static auto* const instance = new State();
  return *instance;
}

void require_idle(const Object& object) {
  require(state().is_lost || state().seen.covers(object.uses),
          "an object is not destroyed or reset until the commands that use it are seen to end");
}

ze_result_t destroy(const Object& object) {
  require_idle(object);
  require(std::ranges::none_of(state().objects,
                               [&](const auto& entry) { return entry.second->parent == &object; }),
          "what was made from an object is destroyed before it");
  state().objects.erase(&object);
  return kSuccess;
}

void Use::note(Object& used) const {
  require(used.context == context, "a command uses objects of its list's context only");
  used.uses.merge(progress);
}

}  // namespace ze_test
