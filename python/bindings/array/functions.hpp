#pragma once

// Binds a C++ function by its parameters' types. The package's wrapper of each gives it keywords,
// defaults and a docstring, and passes every argument by position.

#include <nanobind/stl/tuple.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "convert.hpp"

namespace hetra::python {

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

/// What a parameter of type `T` gets for `object`. An `Any` is left for the function to convert.
template <class T>
decltype(auto) argument(nb::handle object, const char* name) {
  if constexpr (std::same_as<T, Any>) {
    return Any{object};
  } else if constexpr (std::same_as<T, Array>) {
    return array_from(object, name);
  } else if constexpr (std::same_as<T, const Array*>) {
    return optional_array_from(object, name);
  } else if constexpr (std::same_as<T, Operand>) {
    return operand_from(object, name);
  } else if constexpr (std::same_as<T, Scalar>) {
    return scalar_from(object, name);
  } else if constexpr (std::same_as<T, Dims>) {
    return dims_from(object, name);
  } else if constexpr (std::same_as<T, std::int64_t>) {
    return integer_from(object, name);
  } else if constexpr (std::same_as<T, double>) {
    return real_from(object, name);
  } else if constexpr (std::same_as<T, bool>) {
    return static_cast<bool>(nb::bool_(object));
  } else if constexpr (std::same_as<T, DType>) {
    return dtype_from(object);
  } else if constexpr (std::same_as<T, Order>) {
    return order_from(object, "CFAK");
  } else if constexpr (std::same_as<T, Copy>) {
    return copy_from(object);
  } else if constexpr (NamedEnum<T>) {
    return enum_from<T>(object, name);
  } else if constexpr (kIsOptional<T>) {
    return object.is_none() ? T() : T(argument<typename T::value_type>(object, name));
  } else if constexpr (requires { T::extent; }) {
    using Item = typename T::value_type;
    if (!is_list_or_tuple(object)) wrong_type(name, "a list or tuple", object);
    std::vector<Item> items;
    for (const nb::handle item : object) items.push_back(argument<Item>(item, "each item"));
    return items;
  } else {
    return required<T>(object, name);
  }
}

template <class>
using AnyFor = Any;

/// `names` are the parameters', for errors. If the one called "out" is given, it is the result.
template <class Result, class... Parameters>
void def_function(nb::module_& module, const char* name, Result (*function)(Parameters...),
                  const std::array<const char*, sizeof...(Parameters)>& names) {
  const std::size_t out = std::ranges::find(names, std::string_view("out")) - names.begin();
  module.def(name, [=](AnyFor<Parameters>... objects) {
    const Interruption interruption;
    const std::array<nb::handle, sizeof...(Parameters) + 1> given{objects..., Py_None};
    const auto call = [&]<std::size_t... kAt>(std::index_sequence<kAt...>) {
      return function(argument<std::remove_cvref_t<Parameters>>(given[kAt], names[kAt])...);
    };
    if constexpr (std::same_as<Result, Array>) {
      return same_or_new(given[out], call(std::index_sequence_for<Parameters...>()));
    } else {
      return call(std::index_sequence_for<Parameters...>());
    }
  });
}

// Short names for the parameters of functions that are bound this way.
using In = const Array&;
using Out = const Array*;
using Axes = const std::optional<Dims>&;
using MaybeOperand = const std::optional<Operand>&;
using MaybeType = std::optional<DType>;

}  // namespace hetra::python
