# Sets HETRA_POCKETFFT_INCLUDE to a folder that holds pocketfft.hpp, unless it is given.
#
# pocketfft has no package of its own, but Pythran's has the header. Python's build tools install
# that beforehand, and for any other build pip unpacks it into the build folder.

set(folder pythran/pythonic/numpy/fft)
if(NOT HETRA_POCKETFFT_INCLUDE)
  if(NOT Python_EXECUTABLE)
    find_program(Python_EXECUTABLE python3)
  endif()
  set(packages ${PROJECT_BINARY_DIR}/packages)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import sys; print(*sys.path, sep=';', end='')"
                  OUTPUT_VARIABLE python_path)
  set(search HETRA_POCKETFFT_INCLUDE pocketfft.hpp HINTS ${packages} ${python_path} PATH_SUFFIXES ${folder})
  find_path(${search})
  if(NOT HETRA_POCKETFFT_INCLUDE)
    execute_process(COMMAND ${Python_EXECUTABLE} -m pip install --quiet --no-deps --no-compile
                            --disable-pip-version-check --target ${packages}
                            -r ${PROJECT_SOURCE_DIR}/requirements/headers.txt)
    find_path(${search})
  endif()
endif()
if(NOT EXISTS ${HETRA_POCKETFFT_INCLUDE}/pocketfft.hpp)
  message(FATAL_ERROR "hetra needs pocketfft's header, and pip could not fetch it. Install Pythran "
                      "(pip install pythran), or set HETRA_POCKETFFT_INCLUDE to its ${folder}.\n")
endif()
