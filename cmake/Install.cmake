# Installs the libraries, their headers and what `find_package(hetra)` reads. With the Python
# package they go inside it.

include(CMakePackageConfigHelpers)

if(HETRA_PYTHON)
  set(root hetra/)
endif()

set_target_properties(hetra PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# dpctl's programs include its headers with or without their folder.
target_include_directories(hetra_c INTERFACE $<INSTALL_INTERFACE:${root}include/syclinterface>)

install(TARGETS hetra hetra_c EXPORT hetra LIBRARY DESTINATION ${root}lib
        INCLUDES DESTINATION ${root}include)
install(DIRECTORY include/ DESTINATION ${root}include)
install(EXPORT hetra NAMESPACE hetra:: FILE hetraConfig.cmake DESTINATION ${root}lib/cmake/hetra)

write_basic_package_version_file(hetraConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/hetraConfigVersion.cmake DESTINATION ${root}lib/cmake/hetra)
