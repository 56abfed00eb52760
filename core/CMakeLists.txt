find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_path(FMT_INCLUDE_DIR fmt/core.h REQUIRED)
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
find_path(CLHPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)

# Plain values. They use OpenCL's constants, and never its library.
clwb_library(clwb_values base report queries source experiment study diagnostics export)
target_include_directories(clwb_values SYSTEM PUBLIC ${FMT_INCLUDE_DIR} ${DTL_INCLUDE_DIR} ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clwb_values PUBLIC nlohmann_json::nlohmann_json Threads::Threads)
target_precompile_headers(clwb_values PRIVATE <algorithm> <filesystem> <functional> <map> <optional> <set> <fmt/core.h>
                          <nlohmann/json.hpp>)

# The way to a runner: all that the window links.
clwb_library(clwb_client runner)
target_link_libraries(clwb_client PUBLIC clwb_values)
set_source_files_properties(runner/version.cpp PROPERTIES COMPILE_DEFINITIONS CLWB_VERSION="${PROJECT_VERSION}"
                                                          SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(clwb_client REUSE_FROM clwb_values)

clwb_library(clwb_host host)
target_link_libraries(clwb_host PUBLIC clwb_values PRIVATE ${CMAKE_DL_LIBS})

clwb_library(clwb_engine opencl engine runner/server)
target_include_directories(clwb_engine SYSTEM PUBLIC ${CLHPP_INCLUDE_DIR})
target_compile_definitions(clwb_engine PUBLIC CL_HPP_TARGET_OPENCL_VERSION=300 CL_HPP_MINIMUM_OPENCL_VERSION=110)
target_link_libraries(clwb_engine PUBLIC clwb_host clwb_client OpenCL::OpenCL)
target_precompile_headers(clwb_engine PRIVATE <algorithm> <filesystem> <functional> <map> <optional> <set> <fmt/core.h>
                          <CL/opencl.hpp>)

foreach(target clwb_values clwb_client clwb_engine)
    target_compile_options(${target} PRIVATE ${CLWB_QUICK_COMPILE})
endforeach()
