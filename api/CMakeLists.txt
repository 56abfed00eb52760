# The public C++ API: what find_package(clworkbench) gives.
add_library(clwb_api SHARED clworkbench.cpp)
set_target_properties(clwb_api PROPERTIES OUTPUT_NAME clworkbench EXPORT_NAME clworkbench VERSION ${PROJECT_VERSION}
                                          SOVERSION 0 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
file(RELATIVE_PATH runner ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR}/clwb)
target_compile_definitions(clwb_api PRIVATE CLWB_FROM_LIBRARY="${runner}")
target_compile_options(clwb_api PRIVATE ${CLWB_QUICK_COMPILE})
target_include_directories(clwb_api PRIVATE include)
target_compile_features(clwb_api INTERFACE cxx_std_17)
target_link_libraries(clwb_api PRIVATE clwb_front_end)
target_link_options(clwb_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--gc-sections)

include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clworkbench)
write_basic_package_version_file(clworkbenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS clwb_api EXPORT clworkbench INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT clworkbench NAMESPACE clworkbench:: FILE clworkbenchConfig.cmake DESTINATION ${config_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clworkbenchConfigVersion.cmake DESTINATION ${config_folder})
