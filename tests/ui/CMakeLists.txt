clwb_test_headers(clwb_window_test_headers clwb_ui <QtWidgets>)

# Each *_test.cpp here is a program of its own.
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${tests})
    cmake_path(GET source STEM name)
    clwb_test(${name} SOURCES ${source} LIBRARIES clwb_ui)
endforeach()
