find_package(CLI11 REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(clwb ${cli_sources})
target_compile_options(clwb PRIVATE ${CLWB_QUICK_COMPILE})
target_link_libraries(clwb PRIVATE clwb_server clwb_front_end CLI11::CLI11)
clwb_expose_headers(clwb app/cli)
# The commands are many small files that include the same headers. In a unity build they are compiled as one.
target_precompile_headers(clwb PRIVATE <algorithm> <filesystem> <functional> <map> <optional> <set> <fmt/core.h>
                          <nlohmann/json.hpp>)
set_target_properties(clwb PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
if(NOT CLWB_SANITIZERS)
    # With the system's C++ runtime loaded, a driver that brings a newer one would fail to load, with no error.
    target_link_options(clwb PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

add_subdirectory(layer)
add_dependencies(clwb clwb_layer)

if(CLWB_WINDOW)
    add_executable(clworkbench window/main.cpp)
    target_link_libraries(clworkbench PRIVATE clwb_ui)
    add_dependencies(clworkbench clwb)
endif()
