#pragma once

#include <memory>
#include <string>

#include "hetra/export.hpp"

namespace hetra {

/// While it lives, lists the kernels that this thread runs, each with its source.
class HETRA_API Transcript {
 public:
  /// Starts listing.
  Transcript();
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;
  /// Stops listing.
  ~Transcript();

  /// The kernels so far, each with its source.
  std::string text() const;
  /// One line for each kernel: its loops and its operations, without the source.
  std::string summary() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hetra
