# Flags that every target shares.

# Designated initialisers leave members out on purpose. Fused multiply-adds would make random fills differ by machine.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers -ffp-contract=off)
if(CLWB_WERROR)
    add_compile_options(-Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized) # false alarms in std::string and std::optional
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    add_compile_options(-Wno-deprecated-declarations) # Clang 19 reports them inside libstdc++ 12's std::stable_sort
endif()
if(CLWB_SANITIZERS)
    add_compile_options(-fsanitize=${CLWB_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CLWB_SANITIZERS})
endif()
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-Wno-subobject-linkage) # it takes the included sources for headers
endif()
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300 FMT_HEADER_ONLY=1)

# Code that no profile shows is compiled with -O1, which takes half the time of a release build's -O3.
set(CLWB_QUICK_COMPILE $<$<CONFIG:Release>:-O1>)
