file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/capi/[^/]*$")
if(NOT HETRA_IS_X86)
  list(FILTER sources EXCLUDE REGEX "/jit/x86/")
endif()

# Adds a source that defines `variable`, which `header` declares, from the text of the other files.
# It is one string, or with BY_NAME a list of each file's name and text.
function(embed_text variable header)
  cmake_parse_arguments(PARSE_ARGV 2 embed BY_NAME "" "")
  set(initializer)
  foreach(path IN LISTS embed_UNPARSED_ARGUMENTS)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    set(literal "R\"embedded(\n${text})embedded\"")
    if(embed_BY_NAME)
      cmake_path(GET path FILENAME file_name)
      set(literal "{\"${file_name}\", ${literal}},")
    endif()
    string(APPEND initializer "${literal}\n")
  endforeach()
  string(MAKE_C_IDENTIFIER ${variable} name)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded_text.cpp.in ${name}.cpp @ONLY)
  set(sources ${sources} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp PARENT_SCOPE)
endfunction()

# The kernel generator reads the same text that the host's loops include.
file(GLOB bodies CONFIGURE_DEPENDS expr/bodies/*.inc)
embed_text(engine::codegen::kBodiesText engine/codegen/bodies.hpp ${bodies})
file(GLOB kernels CONFIGURE_DEPENDS engine/codegen/kernels/*.cl)
embed_text(engine::codegen::kKernelFiles engine/codegen/kernel_files.hpp BY_NAME ${kernels})
embed_text(driver::cuda::kOpenClPrelude driver/cuda/opencl_c.hpp
           ${CMAKE_CURRENT_SOURCE_DIR}/driver/cuda/opencl_c.cuh)

# The tests link these objects, to reach what the library hides.
add_library(hetra_objects OBJECT ${sources})
target_include_directories(hetra_objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_definitions(hetra_objects PRIVATE HETRA_VERSION="${PROJECT_VERSION}")
target_link_libraries(hetra_objects PUBLIC hetra_dependencies PRIVATE hetra_warnings)
target_precompile_headers(hetra_objects PRIVATE ${HETRA_COMMON_HEADERS})
# No contraction, so that a result does not depend on the instruction set.
target_compile_options(hetra_objects PRIVATE -ffp-contract=off -fno-semantic-interposition -fno-plt)

# A small call passes through every layer, and is faster when they are optimised together.
include(CheckIPOSupported)
if(HETRA_LTO AND CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  check_ipo_supported(RESULT can_optimise_together)
endif()
if(can_optimise_together)
  target_compile_options(hetra_objects PRIVATE -flto=auto)
  target_link_options(hetra_objects INTERFACE -flto=auto)
endif()

# These flags let the scalar bodies vectorise; none changes a result.
file(GLOB loops engine/host/*_loops.cpp)
set_source_files_properties(${loops} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
                            "$<$<CONFIG:Release>:-O3>;-fno-lto;-fno-math-errno;-fno-trapping-math;-fno-strict-aliasing")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # It reorders the loads of a reduction so that the CPU no longer prefetches them.
  set_property(SOURCE ${loops} APPEND PROPERTY COMPILE_OPTIONS -fno-loop-unroll-and-jam)
  # These keep packs in registers, and interleave their chains of instructions.
  set_property(SOURCE engine/host/math_loops.cpp APPEND PROPERTY COMPILE_OPTIONS
               --param=sra-max-scalarization-size-Ospeed=1024 -fschedule-insns -fsched-pressure)
endif()

add_library(hetra SHARED)
add_library(hetra::hetra ALIAS hetra)
target_link_libraries(hetra PRIVATE hetra_objects)
target_include_directories(hetra PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(hetra PUBLIC cxx_std_20)
# The worker threads run its code until the process ends.
target_link_options(hetra PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:--no-undefined)
