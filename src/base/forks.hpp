#pragma once

namespace hetra {

/// How many forks lie between this process and the one that loaded the library.
unsigned fork_generation() noexcept;

}  // namespace hetra
