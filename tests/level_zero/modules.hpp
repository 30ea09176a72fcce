#pragma once

#include <optional>
#include <string>

#include "test_driver.hpp"

namespace ze_test {

struct Module : Object {
  ~Module() override {
    if (program != nullptr) clReleaseProgram(program);
  }

  const Device* device = nullptr;
  cl_program program = nullptr;
  /// The linker's log, if symbols are missing.
  std::optional<std::string> imports;
};

}  // namespace ze_test
