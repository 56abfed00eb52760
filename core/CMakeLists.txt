find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)
find_package(PNG REQUIRED)
foreach(library csv png z)
    find_library(${library}_ARCHIVE lib${library}.a REQUIRED)
endforeach()
find_path(FMT_INCLUDE_DIR fmt/core.h REQUIRED)
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(CLHPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)

# clwb_core_folder(FOLDER [USED_FOLDER...]): makes the target clwb_FOLDER, which can include only the folders that it
# uses, and the folders that those use. A folder may use only the ones that stand before it in this file.
function(clwb_core_folder folder)
    clwb_library(clwb_${folder} core/${folder})
    foreach(used ${ARGN})
        if(NOT TARGET clwb_${used})
            message(FATAL_ERROR "core/${folder} may not use core/${used}, which belongs to a higher layer")
        endif()
        target_link_libraries(clwb_${folder} PUBLIC clwb_${used})
    endforeach()
    # The host's fills and comparisons, and the analysis of traces, are the only code that needs full optimisation.
    if(NOT folder MATCHES "^(host|trace)$")
        target_compile_options(clwb_${folder} PRIVATE ${CLWB_QUICK_COMPILE})
    endif()
    if(NOT folder MATCHES "^(base|host|trace|opencl|engine|server)$")
        target_precompile_headers(clwb_${folder} REUSE_FROM clwb_base)
    endif()
endfunction()

clwb_core_folder(base)
target_include_directories(clwb_base SYSTEM PUBLIC ${FMT_INCLUDE_DIR} ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clwb_base PUBLIC nlohmann_json::nlohmann_json Threads::Threads)
target_precompile_headers(clwb_base PRIVATE <algorithm> <filesystem> <functional> <map> <optional> <set> <fmt/core.h>
                          <nlohmann/json.hpp>)
clwb_core_folder(platform base)
target_link_libraries(clwb_platform PRIVATE ${CMAKE_DL_LIBS})

# Plain values, and the computations on them. They use OpenCL's constants, and never its library.
clwb_core_folder(data base)
# Static archives, so that clwb can be copied to a machine that lacks these libraries. The other programs share libpng
# and zlib with Qt.
set(is_clwb $<STREQUAL:$<TARGET_PROPERTY:NAME>,clwb>)
target_link_libraries(clwb_data INTERFACE ${csv_ARCHIVE} $<IF:${is_clwb},${png_ARCHIVE},PNG::PNG>
                                          $<IF:${is_clwb},${z_ARCHIVE},ZLIB::ZLIB>)
clwb_core_folder(report data)
clwb_core_folder(queries report platform)
clwb_core_folder(source report)
clwb_core_folder(expr report)
clwb_core_folder(model expr platform source)
clwb_core_folder(diagnostics model)
clwb_core_folder(plan model)
clwb_core_folder(authoring plan)
clwb_core_folder(instrument diagnostics)
clwb_embed_text(clwb_instrument clwb::instrumenting::runtimeSource instrument/runtime.cl)
clwb_embed_text(clwb_instrument clwb::instrumenting::sanitizerSource instrument/sanitizer.cl)
clwb_embed_text(clwb_instrument clwb::instrumenting::recorderSource instrument/recorder.cl)
# Instrumented kernels are cached under a hash of the code that writes them.
file(GLOB rewriter_files instrument/*.cpp instrument/*.h instrument/*.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rewriter_files})
set(rewriter_hash "")
foreach(file ${rewriter_files})
    file(SHA1 ${file} file_hash)
    string(SHA1 rewriter_hash ${rewriter_hash}${file_hash})
endforeach()
set_source_files_properties(instrument/rewriter_version.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS CLWB_REWRITER_HASH="${rewriter_hash}")

clwb_core_folder(trace instrument)
clwb_core_folder(replay trace expr)
clwb_core_folder(profile trace)

clwb_core_folder(export plan)
clwb_embed_text(clwb_export clwb::exporting::cppHelpers export/runtime/helpers.hpp)
clwb_embed_text(clwb_export clwb::exporting::cppChecker export/runtime/checker.hpp)
clwb_embed_text(clwb_export clwb::exporting::pythonHelpers export/runtime/helpers.py)
clwb_embed_text(clwb_export clwb::exporting::pythonChecker export/runtime/checker.py)

# What runs in the runner process. The window links none of it.
clwb_core_folder(host plan diagnostics)
clwb_embed_text(clwb_host clwb::pythonWorkerSource host/python_worker.py)
clwb_core_folder(opencl diagnostics queries)
target_include_directories(clwb_opencl SYSTEM PUBLIC ${CLHPP_INCLUDE_DIR})
target_compile_definitions(clwb_opencl PUBLIC CL_HPP_TARGET_OPENCL_VERSION=300 CL_HPP_MINIMUM_OPENCL_VERSION=110)
target_link_libraries(clwb_opencl PUBLIC OpenCL::OpenCL)
target_precompile_headers(clwb_opencl PRIVATE <algorithm> <filesystem> <functional> <map> <optional> <set> <fmt/core.h>
                          <CL/opencl.hpp>)
clwb_core_folder(engine host opencl authoring profile)
target_precompile_headers(clwb_engine REUSE_FROM clwb_opencl)

# The two ends of the connection to a runner.
clwb_core_folder(protocol profile)
set_source_files_properties(protocol/version.cpp PROPERTIES COMPILE_DEFINITIONS CLWB_VERSION="${PROJECT_VERSION}"
                                                            SKIP_PRECOMPILE_HEADERS ON)
clwb_core_folder(server protocol engine)
target_precompile_headers(clwb_server REUSE_FROM clwb_opencl)
clwb_core_folder(client protocol)

clwb_core_folder(studies client plan replay)
# The static archive, so that clwb can be copied to a machine that does not have the library.
target_link_libraries(clwb_studies PRIVATE pugixml::static)
target_include_directories(clwb_studies SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # dtl 1.20 has an invalid member function that nothing calls. Clang 19 rejects it unless it is left unparsed.
    set_source_files_properties(studies/text_diff.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
        COMPILE_OPTIONS "-fdelayed-template-parsing;-Wno-unknown-warning-option;-Wno-delayed-template-parsing-in-cxx20")
endif()

# The log is what the layer in app/layer shares with clwb.
clwb_core_folder(capture_log report platform)
target_include_directories(clwb_capture_log SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
clwb_core_folder(capture capture_log studies diagnostics queries)
file(RELATIVE_PATH layer_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/clworkbench)
set_source_files_properties(capture/layer_environment.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
    "CLWB_LAYER_FOLDER_FROM_BIN=\"${layer_from_bin}\";CLWB_LIBRARY_ARCHITECTURE=\"${CMAKE_LIBRARY_ARCHITECTURE}\"")

# All of the core that a program may link without loading a driver.
add_library(clwb_front_end INTERFACE)
target_link_libraries(clwb_front_end INTERFACE clwb_capture clwb_export clwb_authoring clwb_diagnostics clwb_queries)
