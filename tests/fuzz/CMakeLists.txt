# Always declared, so that the linter knows how it is compiled. Linking needs Clang's libFuzzer.
add_executable(hetra_fuzz EXCLUDE_FROM_ALL parsers.cpp)
target_link_libraries(hetra_fuzz PRIVATE hetra_objects hetra_warnings)
target_link_options(hetra_fuzz PRIVATE -fsanitize=fuzzer)
