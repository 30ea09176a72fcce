# Finds the system packages that the build needs, and names all that are missing at once.

find_package(Threads REQUIRED)

find_path(HETRA_HWY_INCLUDE hwy/highway.h)
find_library(HETRA_HWY_LIBRARY hwy)
find_library(HETRA_SLEEF_LIBRARY sleef)
find_path(HETRA_OPENCL_INCLUDE CL/cl_ext.h)

set(missing)
if(NOT HETRA_HWY_INCLUDE OR NOT HETRA_HWY_LIBRARY)
  list(APPEND missing libhwy-dev)
endif()
if(NOT HETRA_SLEEF_LIBRARY)
  list(APPEND missing libsleef-dev)
endif()
if(NOT HETRA_OPENCL_INCLUDE)
  list(APPEND missing opencl-c-headers)
endif()
if(HETRA_PYTHON)
  find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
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
  list(JOIN missing " " missing)
  message(FATAL_ERROR "hetra needs more system packages to build. On Debian or Ubuntu:\n"
                      "    sudo apt-get install ${missing}\n")
endif()

add_library(hetra_dependencies INTERFACE)
target_include_directories(hetra_dependencies SYSTEM INTERFACE
                           ${HETRA_HWY_INCLUDE} ${HETRA_OPENCL_INCLUDE})
target_link_libraries(hetra_dependencies INTERFACE
                      ${HETRA_HWY_LIBRARY} ${HETRA_SLEEF_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
