clwb_test_headers(clwb_core_test_headers clwb_front_end <rapidcheck.h> <nlohmann/json.hpp> <tests/core/support.h>)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    clwb_test(${name} SOURCES ${source} LIBRARIES clwb_host clwb_trace)
endforeach()
