#pragma once

// What every function of the C API does: check its pointers, convert its result, and let no
// exception out.

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "dpctl_sycl_interface.h"
#include "hetra/error.hpp"
#include "syclinterface/dpctl_sycl_type_casters.hpp"

namespace hetra::capi {

void note_success() noexcept;
void note_failure(const char* function, const char* reason) noexcept;

/// `name` is the parameter's.
template <class T>
T* checked(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(Errc::value, std::string(name) + " is null");
  return pointer;
}

/// An array from the caller, which may be null if it is empty.
template <class T>
std::span<T> checked(T* first, std::size_t count, const char* name) {
  return {count != 0 ? checked(first, name) : first, count};
}

/// The object behind a handle.
#define OBJECT(handle) (*::hetra::unwrap(::hetra::capi::checked(handle, #handle)))

/// A copy of the objects behind an array of handles.
template <class Handle>
auto objects_of(const Handle* handles, std::size_t count, const char* name) {
  std::vector<std::remove_pointer_t<decltype(unwrap(*handles))>> objects;
  for (const Handle& element : checked(handles, count, name)) objects.push_back(OBJECT(element));
  return objects;
}

/// A copy for the caller to delete.
template <class T, class Values>
T* new_array(const Values& values) {
  T* array = new T[std::size(values)];
  std::ranges::transform(values, array, [](auto value) { return static_cast<T>(value); });
  return array;
}

/// Such a copy of the list that `get` gives, with its length in `res_len`, which is zero on
/// failure. Enumerations become `int`.
template <class Get>
auto* new_list(std::size_t* res_len, const Get& get) {
  *checked(res_len, "res_len") = 0;
  const auto values = get();
  using T = decltype(values)::value_type;
  auto* array =
      values.empty() ? nullptr : new_array<std::conditional_t<std::is_enum_v<T>, int, T>>(values);
  *res_len = values.size();
  return array;
}

template <class Result, class Value>
Result to_c(Value&& value) {
  if constexpr (std::is_same_v<std::remove_cvref_t<Value>, std::string>) {
    return new_array<char>(std::span(value.c_str(), value.size() + 1));
  } else if constexpr (requires { value.has_value(); }) {
    return value.has_value() ? to_c<Result>(*value) : Result{};
  } else if constexpr (requires { hetra::wrap(value); } &&
                       std::is_class_v<std::remove_cvref_t<Value>>) {
    return hetra::wrap(std::forward<Value>(value));
  } else {
    return static_cast<Result>(value);
  }
}

template <class Body>
void run_guarded(const char* function, const Body& body) noexcept {
  try {
    body();
    note_success();
  } catch (const std::exception& error) {
    note_failure(function, error.what());
  }
}

/// A call whose result converts to the type that the C function returns.
template <class Body>
struct Guarded {
  template <class Result>
  Result or_else(Result on_failure) const noexcept {
    Result result = on_failure;
    run_guarded(function, [&] { result = to_c<Result>(body()); });
    return result;
  }

  template <class Result>
  operator Result() const noexcept {  // NOLINT(google-explicit-constructor)
    return or_else(Result{});
  }

  const char* function;
  Body body;
};

template <class Body>
auto guarded(const char* function, const Body& body) noexcept {
  if constexpr (std::is_void_v<decltype(body())>) {
    run_guarded(function, body);
  } else {
    return Guarded<Body>{function, body};
  }
}

/// `return GUARDED(expression)` is the body of most functions.
#define GUARDED(...) ::hetra::capi::guarded(__func__, [&] { return __VA_ARGS__; })

}  // namespace hetra::capi

using namespace hetra;        // NOLINT(google-build-using-namespace): the functions are global.
using namespace hetra::capi;  // NOLINT(google-build-using-namespace)
