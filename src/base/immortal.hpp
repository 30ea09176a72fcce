#pragma once

namespace hetra {

/// The process's one `T`, made on first use and never destroyed: at exit other threads may still
/// use it, and the drivers that its destructor would call may be gone.
template <class T>
T& immortal() {
  static T* const instance = new T();
  return *instance;
}

}  // namespace hetra
