#pragma once

#include <string>
#include <vector>

namespace hetra {

/// A library opened at run time. It is never closed: drivers leave threads and exit handlers
/// behind.
class SharedLibrary {
 public:
  /// Opens the first of `names` that loads, trying for each pip's wheels, the folders given to
  /// `add_library_folder`, the system's search path, and `folders`. If none does, throws with the
  /// loader's reason, followed by `remedy`.
  SharedLibrary(const std::vector<std::string>& names, const std::vector<std::string>& folders,
                const std::string& remedy);

  /// Opens one of `names` likewise, if there is one, before a library that needs it. Left to
  /// itself, a library from pip would take it from any toolkit on LD_LIBRARY_PATH.
  static void preload(const std::vector<std::string>& names);

  /// Sets `function`, to null if the library lacks it.
  template <class Function>
  void find(const char* name, Function*& function) const {
    function = reinterpret_cast<Function*>(symbol(name, false));
  }
  /// Sets `function`, or throws.
  template <class Function>
  void require(const char* name, Function*& function) const {
    function = reinterpret_cast<Function*>(symbol(name, true));
  }

  /// The file that was opened.
  std::string path() const;

 private:
  void* symbol(const char* name, bool required) const;

  void* handle_ = nullptr;
};

}  // namespace hetra
