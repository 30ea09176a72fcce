file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hetra_tests ${sources})
target_link_libraries(hetra_tests PRIVATE hetra_objects hetra_warnings GTest::gtest_main)
target_compile_options(hetra_tests PRIVATE -O0)
target_precompile_headers(hetra_tests PRIVATE <gtest/gtest.h> ${HETRA_COMMON_HEADERS})

# With a toolkit at hand, hetra's own CUDA declarations are checked against NVIDIA's.
find_path(HETRA_CUDA_INCLUDE nvrtc.h HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
if(HETRA_CUDA_INCLUDE)
  target_include_directories(hetra_tests SYSTEM PRIVATE ${HETRA_CUDA_INCLUDE})
endif()

add_test(NAME hetra_tests COMMAND hetra_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
