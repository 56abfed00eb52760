# The programs embed export's C++ runtime only as text. Here the compiler's warnings and clang-tidy see it as code.
find_package(OpenCL REQUIRED)
add_library(clwb_export_runtime OBJECT instantiate.cpp)
clwb_expose_headers(clwb_export_runtime core/export/runtime)
target_include_directories(clwb_export_runtime SYSTEM PRIVATE ${CLHPP_INCLUDE_DIR} ${OpenCL_INCLUDE_DIRS})
# Nothing runs this code, so it needs no optimisation or instrumentation.
target_compile_options(clwb_export_runtime PRIVATE -O0 -fno-sanitize=all)
