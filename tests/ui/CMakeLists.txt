add_subdirectory(model)

clwb_test_headers(clwb_window_test_headers clwb_ui <QtWidgets> <tests/ui/window_driver.h>)

# Each *_test.cpp here is a program of its own.
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${tests})
    cmake_path(GET source STEM name)
    clwb_test(${name} SOURCES ${source} LIBRARIES clwb_ui)
endforeach()

clwb_test_program(screenshots screenshots.cpp)
target_link_libraries(screenshots PRIVATE clwb_ui)
