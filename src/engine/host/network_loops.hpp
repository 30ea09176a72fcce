#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace hetra::engine::host {

/// A network beats vqsort up to this length for each row that it sorts at once.
inline constexpr std::int64_t kNetworkLengthPerRow = 32;

/// Two places in a row; the lesser key goes to the first.
using Comparator = std::array<std::uint16_t, 2>;

/// Batcher's merge exchange, which sorts any length.
std::vector<Comparator> sorting_network(std::int64_t length);

/// Sorts as many rows of unsigned keys as a vector has lanes, one in each lane.
struct NetworkLoop {
  std::int64_t rows;
  void (*sort)(void* keys, std::int64_t length, std::span<const Comparator> network);
};

/// For keys of 32 bits, and of 64.
using NetworkLoops = std::array<NetworkLoop, 2>;
const NetworkLoops& network_loops();

}  // namespace hetra::engine::host
