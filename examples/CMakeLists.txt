# A project that uses an installed hetra:
#
#     cmake -S examples -B build/examples -Dhetra_DIR=$(python -m hetra --cmakedir)
#     cmake --build build/examples

cmake_minimum_required(VERSION 3.22)
project(hetra_examples LANGUAGES C CXX)

find_package(hetra 0.1 REQUIRED)

add_executable(vector_add vector_add.c)
set_target_properties(vector_add PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_link_libraries(vector_add PRIVATE hetra::hetra_c)

add_executable(integrate integrate.cpp)
target_link_libraries(integrate PRIVATE hetra::hetra)

add_executable(spectrum spectrum.cpp)
target_link_libraries(spectrum PRIVATE hetra::hetra)

add_executable(kmeans kmeans.cpp)
target_link_libraries(kmeans PRIVATE hetra::hetra)
