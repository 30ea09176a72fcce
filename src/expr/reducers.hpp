#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "expr/type_set.hpp"

namespace hetra::expr {

enum class Reducer : std::uint8_t {
#define HETRA_REDUCER(name, types, start, lift, merge, finish, scans) name,
#include "expr/reducers.def"
#undef HETRA_REDUCER
};

struct ReducerInfo {
  std::string_view name;
  TypeSet types;
  std::string_view start;
  std::string_view lift;
  std::string_view merge;
  std::string_view finish;
  bool scans;
};

inline constexpr std::array kReducers{
#define HETRA_REDUCER(name, types, start, lift, merge, finish, scans) \
  ReducerInfo{#name, types, #start, #lift, #merge, #finish, scans},
#include "expr/reducers.def"
#undef HETRA_REDUCER
};

constexpr const ReducerInfo& info(Reducer reducer) {
  return kReducers[static_cast<std::size_t>(reducer)];
}

/// Whether the result is a position among the elements, so that their order matters.
constexpr bool gives_position(Reducer reducer) { return info(reducer).finish == "finish_ranked"; }

constexpr bool has_scan(Reducer reducer) { return info(reducer).scans; }

constexpr DType result_of(Reducer reducer, DType type) {
  return gives_position(reducer) ? DType::int64 : type;
}

/// No reducer's state is larger.
inline constexpr std::int64_t kMaxStateSize = 32;

}  // namespace hetra::expr
