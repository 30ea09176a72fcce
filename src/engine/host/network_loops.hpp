#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace hetra::engine::host {

/// Two places in a row; the lesser key goes to the first.
using Comparator = std::array<std::uint16_t, 2>;

/// Batcher's merge exchange, which sorts any length. It lasts until this thread asks for another.
std::span<const Comparator> sorting_network(std::int64_t length);

/// Sorts as many rows of unsigned keys as a vector has lanes, one in each lane.
struct NetworkLoop {
  std::int64_t rows;
  std::int64_t longest;
  void (*sort)(void* keys, std::int64_t length, std::span<const Comparator> network);
};

/// For keys of 32 bits, and of 64.
using NetworkLoops = std::array<NetworkLoop, 2>;
const NetworkLoops& network_loops();

}  // namespace hetra::engine::host
