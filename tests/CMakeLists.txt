find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# Crashing and endless kernels may run on a CPU driver only, so the tests see PoCL and no other driver.
find_file(CLWB_POCL_ICD pocl.icd PATHS /etc/OpenCL/vendors /usr/local/etc/OpenCL/vendors)
set(CLWB_TEST_VENDORS ${CMAKE_CURRENT_BINARY_DIR}/vendors)
file(MAKE_DIRECTORY ${CLWB_TEST_VENDORS})
if(CLWB_POCL_ICD)
    configure_file(${CLWB_POCL_ICD} ${CLWB_TEST_VENDORS}/pocl.icd COPYONLY)
else()
    message(WARNING "PoCL was not found, so tests that run kernels will fail: install it, or set CLWB_POCL_ICD")
endif()

set(CLWB_SSH_SERVER ${PROJECT_BINARY_DIR}/openssh-server CACHE PATH "Where Debian's openssh-server is unpacked")

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/home)
file(CHMOD ${CMAKE_CURRENT_BINARY_DIR}/home PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
# The system's own Python is the one that sees Debian's NumPy and jsonschema.
find_program(CLWB_PYTHON python3 HINTS /usr/bin REQUIRED)
set(CLWB_TEST_ENVIRONMENT
    OCL_ICD_VENDORS=${CLWB_TEST_VENDORS}/
    XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/home/cache
    CLWB_FAKE_DRIVERS=${CMAKE_CURRENT_BINARY_DIR}/drivers
    CLWB_CAPTURED_APPLICATION=${CMAKE_CURRENT_BINARY_DIR}/capture/captured_application
    CLWB_SSH_SERVER=${CLWB_SSH_SERVER}
    CLWB_PYTHON=${CLWB_PYTHON}
    XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR}/home
    QT_QPA_PLATFORM=offscreen
    RC_PARAMS=seed=1)
# Every test runs under a decimal-comma locale, in which anything that depends on the locale shows.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/de_DE.UTF-8/LC_NUMERIC)
    file(MAKE_DIRECTORY ${locales})
    execute_process(COMMAND localedef -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8 ERROR_QUIET)
endif()
if(EXISTS ${locales}/de_DE.UTF-8/LC_NUMERIC)
    list(APPEND CLWB_TEST_ENVIRONMENT LOCPATH=${locales} LC_ALL= LANG=de_DE.UTF-8 LC_NUMERIC=de_DE.UTF-8 LANGUAGE=en)
endif()
if(CLWB_SANITIZERS)
    # A kernel's wild write must kill the runner by its signal, as it does in a release build. Oclgrind deletes
    # its images as another type.
    list(APPEND CLWB_TEST_ENVIRONMENT ASAN_OPTIONS=handle_segv=0:handle_sigfpe=0:allocator_may_return_null=1:new_delete_type_mismatch=0
         LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0
         TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/races.supp:die_after_fork=0)
endif()

# Each test is a program of its own, and mold links them in a fraction of the default linker's time.
find_program(CLWB_MOLD mold)
if(CLWB_MOLD)
    add_link_options(-fuse-ld=mold)
endif()

# What all tests share. They are compiled without optimisation, which would take longer than it saves.
add_library(clwb_test_settings INTERFACE)
target_link_libraries(clwb_test_settings INTERFACE Qt6::Test rapidcheck clwb_front_end)
clwb_expose_headers(clwb_test_settings tests/core tests/ui)
target_compile_options(clwb_test_settings INTERFACE -O0)
target_compile_definitions(clwb_test_settings INTERFACE CLWB_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                        CLWB_PATH="$<TARGET_FILE:clwb>")

# clwb_test_headers(NAME LIBRARY HEADER...): precompiles these headers for the tests added after it. Qt's headers
# change with the modules that are linked, so the window's tests need a set of their own.
function(clwb_test_headers name library)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE clwb_test_settings ${library})
    target_precompile_headers(${name} PRIVATE <QTest> <filesystem> <functional> <map> <optional> <set> ${ARGN})
    set(CLWB_TEST_HEADERS ${name} PARENT_SCOPE)
endfunction()

# clwb_test_program(NAME SOURCE...): a program that is compiled with the tests' settings and precompiled headers.
function(clwb_test_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE clwb_test_settings)
    # A precompiled header holds only for the flags it was made with, and a program's default is -fPIE.
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${name} PRIVATE -fPIC)
    target_precompile_headers(${name} REUSE_FROM ${CLWB_TEST_HEADERS})
    add_dependencies(${name} clwb)
endfunction()

# clwb_test(NAME SOURCES FILE... [LIBRARIES TARGET...] [TIMEOUT SECONDS]): a Qt Test program, run by ctest with settings
# of its own.
function(clwb_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" TIMEOUT "SOURCES;LIBRARIES")
    if(NOT test_TIMEOUT)
        set(test_TIMEOUT 300)
    endif()
    clwb_test_program(${name} ${test_SOURCES})
    set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE ${test_LIBRARIES})
    # This file of moc's is empty, since a test includes its own .moc. Loading the headers for it would take a second.
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${name}_autogen/mocs_compilation.cpp
                                PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT ${test_TIMEOUT}
        ENVIRONMENT "${CLWB_TEST_ENVIRONMENT};XDG_CONFIG_HOME=${PROJECT_BINARY_DIR}/tests/home/config/${name};XDG_DATA_HOME=${PROJECT_BINARY_DIR}/tests/home/data")
endfunction()

add_subdirectory(drivers)
add_subdirectory(capture)
add_subdirectory(core)
add_subdirectory(cli)
add_subdirectory(export_runtime)
add_subdirectory(package)

if(CLWB_WINDOW)
    add_subdirectory(ui)
    if(NOT CLWB_SANITIZERS)
        add_subdirectory(bench)
    endif()
endif()
