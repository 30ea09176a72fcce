# The loader refuses a driver that lacks any table of functions, so each gets an empty default.
file(GLOB headers ${HETRA_LEVEL_ZERO_INCLUDE}/level_zero/*_ddi.h)
set(defaults)
foreach(header IN LISTS headers)
  file(STRINGS ${header} tables REGEX "^ze[a-z]?Get[A-Za-z]+ProcAddrTable\\($")
  foreach(table IN LISTS tables)
    string(APPEND defaults
           "extern \"C\" [[gnu::weak, gnu::visibility(\"default\")]] int ${table}) { return 0; }\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT empty_tables.cpp CONTENT "${defaults}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ze_test_driver MODULE EXCLUDE_FROM_ALL
            ${sources} ${CMAKE_CURRENT_BINARY_DIR}/empty_tables.cpp)
target_include_directories(ze_test_driver SYSTEM PRIVATE
                           ${HETRA_OPENCL_INCLUDE} ${HETRA_LEVEL_ZERO_INCLUDE})
target_link_libraries(ze_test_driver PRIVATE hetra_warnings Threads::Threads -l:libOpenCL.so.1)
target_compile_options(ze_test_driver PRIVATE -O0)
# Its threads run until the process ends.
target_link_options(ze_test_driver PRIVATE LINKER:-z,nodelete LINKER:--no-undefined)
