#pragma once

#include "engine/engine.hpp"

namespace hetra::engine {

/// An engine each of whose primitives is `Wrapper::run<&Engine::primitive>(queue, plan...)`.
template <class Wrapper>
constexpr Engine wrapped() noexcept {
  const auto of = []<auto Engine::*... kPrimitives> {
    static_assert(sizeof...(kPrimitives) * sizeof(Map*) == sizeof(Engine), "list each primitive");
    return Engine{Wrapper::template run<kPrimitives>...};
  };
  return of
      .template operator()<&Engine::map, &Engine::reduce, &Engine::scatter_reduce, &Engine::scan,
                           &Engine::sort, &Engine::compact, &Engine::matmul, &Engine::solve_small,
                           &Engine::transform, &Engine::solve, &Engine::take>();
}

}  // namespace hetra::engine
