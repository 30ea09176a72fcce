#include "expr/user_function.hpp"

#include <algorithm>
#include <limits>
#include <mutex>

#include "base/immortal.hpp"
#include "base/text.hpp"

namespace hetra::expr {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<UserFunction, FunctionId> ids;
  std::vector<const UserFunction*> functions;
};

}  // namespace

std::optional<DType> type_named(std::string_view name) {
  const auto* found = std::ranges::find(kDTypes, name, &DTypeInfo::name);
  if (found == kDTypes.end()) return std::nullopt;
  return static_cast<DType>(found - kDTypes.begin());
}

FunctionId intern(const UserFunction& function) {
  auto& [mutex, ids, functions] = immortal<Registry>();
  const std::scoped_lock lock(mutex);
  if (const auto known = ids.find(function); known != ids.end()) return known->second;
  if (functions.size() > std::numeric_limits<FunctionId>::max()) {
    fail(Errc::compilation, "this process has made ", functions.size(),
         " different element-wise kernels, which is the most; pass what varies as an argument, ",
         "not in the text of the body");
  }
  const auto id = static_cast<FunctionId>(functions.size());
  functions.push_back(&ids.emplace(function, id).first->first);
  return id;
}

const UserFunction& user_function(FunctionId id) {
  auto& registry = immortal<Registry>();
  const std::scoped_lock lock(registry.mutex);
  return *registry.functions[id];
}

}  // namespace hetra::expr
