#pragma once

namespace hetra {

/// A base for objects that others point to, or that own a handle: they neither copy nor move.
class Immovable {
 public:
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;

 protected:
  Immovable() = default;
  ~Immovable() = default;
};

}  // namespace hetra
