# Flags that every target shares.

# Designated initialisers leave members out on purpose. Fused multiply-adds would make random fills differ by machine.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers -ffp-contract=off)
if(CLWB_WERROR)
    add_compile_options(-Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized) # false alarms in std::string and std::optional
endif()
if(CLWB_SANITIZERS)
    add_compile_options(-fsanitize=${CLWB_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CLWB_SANITIZERS})
endif()
if(CMAKE_UNITY_BUILD)
    add_compile_options(-Wno-subobject-linkage) # it takes the included sources for headers
endif()
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300 FMT_HEADER_ONLY=1)
include_directories(${PROJECT_SOURCE_DIR})

# Code that no profile shows is compiled with -O1, which takes half the time of a release build's -O3.
set(CLWB_QUICK_COMPILE $<$<CONFIG:Release>:-O1>)

# clwb_library(NAME FOLDER...): a static library of every source file in these folders.
function(clwb_library name)
    list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE sources)
    list(TRANSFORM ARGN APPEND "/*.h" OUTPUT_VARIABLE headers)
    file(GLOB files CONFIGURE_DEPENDS ${sources} ${headers})
    add_library(${name} STATIC ${files})
    # With CMAKE_UNITY_BUILD, a folder is compiled as one file, so its private names must differ from file to file.
    set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(file ${files})
        cmake_path(GET file PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
endfunction()
