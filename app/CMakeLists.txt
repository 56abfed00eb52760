find_package(CLI11 REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(clwb ${cli_sources})
target_compile_options(clwb PRIVATE ${CLWB_QUICK_COMPILE})
target_link_libraries(clwb PRIVATE clwb_server clwb_front_end CLI11::CLI11)
clwb_expose_headers(clwb app/cli)
if(NOT CLWB_SANITIZERS)
    # With the system's C++ runtime loaded, a driver that brings a newer one would fail to load, in silence.
    target_link_options(clwb PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

if(CLWB_WINDOW)
    add_executable(clworkbench window/main.cpp)
    target_link_libraries(clworkbench PRIVATE clwb_ui)
    add_dependencies(clworkbench clwb)
endif()
