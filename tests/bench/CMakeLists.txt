# Each *.cpp here is a program that bench.py runs. Building them with the tests keeps them compiling.
add_custom_target(benchmarks DEPENDS clwb)

function(clwb_benchmark name)
    add_executable(bench_${name} ${name}.cpp)
    target_compile_options(bench_${name} PRIVATE ${CLWB_QUICK_COMPILE})
    target_link_libraries(bench_${name} PRIVATE ${ARGN})
    clwb_expose_headers(bench_${name} tests/bench)
    add_dependencies(benchmarks bench_${name})
endfunction()

find_package(OpenCL REQUIRED)
clwb_benchmark(window clwb_ui)
clwb_benchmark(soak clwb_ui)
clwb_benchmark(empty_window Qt6::Widgets ${QSCINTILLA_LIBRARY})
clwb_benchmark(driver_build OpenCL::OpenCL)
clwb_benchmark(plain_host OpenCL::OpenCL)
clwb_benchmark(large_run clwb_ui)
clwb_benchmark(long_capture clwb_ui)
