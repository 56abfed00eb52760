clwb_test_headers(clwb_window_test_headers clwb_ui <QtWidgets>)

# Each *_test.cpp here is a program of its own.
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${tests})
    cmake_path(GET source STEM name)
    clwb_test(${name} SOURCES ${source} LIBRARIES clwb_ui)
endforeach()

add_executable(screenshots screenshots.cpp)
target_link_libraries(screenshots PRIVATE clwb_ui clwb_test_settings)
add_dependencies(screenshots clwb)
