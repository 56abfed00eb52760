# End-to-end tests of clwb.
file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(source ${tests})
    cmake_path(GET source STEM name)
    add_test(NAME ${name} COMMAND ${CLWB_PYTHON} -B -m unittest -v ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${CLWB_TEST_ENVIRONMENT};CLWB=$<TARGET_FILE:clwb>")
endforeach()
