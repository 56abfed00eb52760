# The layer is loaded into other people's programs. It exports two functions and brings its own C++ runtime, since a
# shared one could hide a driver's newer one. It compiles what it needs of the core itself, without sanitizers.
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
file(GLOB layer_sources CONFIGURE_DEPENDS *.cpp ${PROJECT_SOURCE_DIR}/core/capture_log/*.cpp)
foreach(part base/format base/json base/text base/wording platform/descriptor platform/files platform/large_files
             platform/own_process platform/shared_files platform/shared_library)
    list(APPEND layer_sources ${PROJECT_SOURCE_DIR}/core/${part}.cpp)
endforeach()
add_library(clwb_layer MODULE ${layer_sources})
clwb_expose_headers(clwb_layer app/layer core/base core/capture_log core/platform core/report)
target_include_directories(clwb_layer SYSTEM PRIVATE ${FMT_INCLUDE_DIR} ${OpenCL_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
target_link_libraries(clwb_layer PRIVATE nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(clwb_layer PRIVATE ${CLWB_QUICK_COMPILE} -fno-sanitize=all -ffunction-sections)
target_link_options(clwb_layer PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc LINKER:--gc-sections
                    LINKER:-z,defs LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(clwb_layer PROPERTIES OUTPUT_NAME clwb-capture UNITY_BUILD_BATCH_SIZE 0
                                            LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
