set(flags "-Wall -Wextra -Werror")
if(CLWB_SANITIZERS)
    # A program that loads a sanitized library must be sanitized too.
    string(APPEND flags " -fsanitize=${CLWB_SANITIZERS}")
endif()
set(environment ${CLWB_TEST_ENVIRONMENT} CLWB_BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND}
                CMAKE_GENERATOR=${CMAKE_GENERATOR} CXX=${CMAKE_CXX_COMPILER} CXXFLAGS=${flags})
add_test(NAME test_install COMMAND ${CLWB_PYTHON} -B -m unittest -v test_install
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(test_install PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
