# Finds the system packages that the build needs, and names all that are missing at once.

function(stop_for packages)
  list(JOIN packages " " packages)
  message(FATAL_ERROR "hetra needs more system packages to build. On Debian or Ubuntu:\n"
                      "    sudo apt-get install ${packages}\n")
endfunction()

include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  unset(CMAKE_CXX_COMPILER CACHE)
  stop_for("g++;python3-dev;libhwy-dev;libsleef-dev;libxbyak-dev;opencl-c-headers;libze-dev")
endif()
enable_language(CXX)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "hetra needs g++ 12 or later. On Debian or Ubuntu:\n"
                      "    sudo apt-get install g++-12 && export CXX=g++-12\n")
endif()

find_package(Threads REQUIRED)

find_path(HETRA_HWY_INCLUDE hwy/highway.h)
find_library(HETRA_HWY_LIBRARY hwy)
find_library(HETRA_HWY_SORT_LIBRARY hwy_contrib)
find_library(HETRA_SLEEF_LIBRARY sleef)
find_path(HETRA_OPENCL_INCLUDE CL/cl_ext.h)
find_path(HETRA_LEVEL_ZERO_INCLUDE level_zero/ze_api.h)

set(missing)
if(NOT HETRA_HWY_INCLUDE OR NOT HETRA_HWY_LIBRARY OR NOT HETRA_HWY_SORT_LIBRARY)
  list(APPEND missing libhwy-dev)
endif()
if(NOT HETRA_SLEEF_LIBRARY)
  list(APPEND missing libsleef-dev)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(HETRA_IS_X86 ON)
  find_path(HETRA_XBYAK_INCLUDE xbyak/xbyak.h)
  if(NOT HETRA_XBYAK_INCLUDE)
    list(APPEND missing libxbyak-dev)
  endif()
endif()
if(NOT HETRA_OPENCL_INCLUDE)
  list(APPEND missing opencl-c-headers)
endif()
if(NOT HETRA_LEVEL_ZERO_INCLUDE)
  list(APPEND missing libze-dev)
endif()
if(HETRA_PYTHON)
  find_package(Python 3.11 COMPONENTS Interpreter Development.Module NumPy)
  if(NOT Python_Development.Module_FOUND)
    list(APPEND missing python3-dev)
  endif()
endif()
if(HETRA_TESTS)
  find_package(GTest)
  if(NOT GTest_FOUND)
    list(APPEND missing libgtest-dev)
  endif()
endif()

if(missing)
  stop_for("${missing}")
endif()

add_library(hetra_dependencies INTERFACE)
target_include_directories(hetra_dependencies SYSTEM INTERFACE
                           ${HETRA_HWY_INCLUDE} ${HETRA_XBYAK_INCLUDE} ${HETRA_OPENCL_INCLUDE}
                           ${HETRA_LEVEL_ZERO_INCLUDE})
target_link_libraries(hetra_dependencies INTERFACE
                      ${HETRA_HWY_SORT_LIBRARY} ${HETRA_HWY_LIBRARY} ${HETRA_SLEEF_LIBRARY}
                      Threads::Threads ${CMAKE_DL_LIBS})
