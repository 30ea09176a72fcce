execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS bindings/*.cpp)
# Python 3.13's free-threaded build lacks what bindings/threads.hpp needs, and so turns its GIL on.
if(Python_VERSION VERSION_GREATER_EQUAL 3.14)
  set(threading FREE_THREADED)
endif()
nanobind_add_module(_core ${threading} NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN hetra ${sources})
target_include_directories(_core PRIVATE bindings)
set_source_files_properties(bindings/numpy/delegation.cpp bindings/numpy/host_data.cpp PROPERTIES
                            COMPILE_OPTIONS "-isystem;${Python_NumPy_INCLUDE_DIRS}")
target_link_libraries(_core PRIVATE hetra hetra_warnings)
target_compile_definitions(_core PRIVATE HETRA_VERSION="${PROJECT_VERSION}")
target_compile_options(_core PRIVATE -fno-plt)
target_precompile_headers(_core PRIVATE bindings/bindings.hpp)
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/lib")

# The stubs come from importing the extension, in an otherwise empty package that hides any installed one.
set(package ${CMAKE_CURRENT_BINARY_DIR}/hetra)
file(WRITE ${package}/__init__.py "")
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
nanobind_add_stub(_core_stubs MODULE hetra._core RECURSIVE INCLUDE_PRIVATE
                  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} DEPENDS _core
                  PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt
                  OUTPUT_PATH ${package} OUTPUT ${package}/_core/__init__.pyi)

install(TARGETS _core LIBRARY DESTINATION hetra)
install(DIRECTORY ${package}/_core DESTINATION hetra)
install(DIRECTORY hetra DESTINATION . PATTERN __pycache__ EXCLUDE)
