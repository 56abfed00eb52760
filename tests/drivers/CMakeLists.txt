# Small ICD libraries that misbehave, each in the way that it is named after.
foreach(fault crash_on_load crash_on_query hang odd_strings symbol_only)
    add_library(fake_${fault} MODULE fake_driver.cpp)
    target_compile_definitions(fake_${fault} PRIVATE FAULT="${fault}")
    target_compile_options(fake_${fault} PRIVATE -fno-sanitize=all)
    add_dependencies(clwb_test_settings fake_${fault})
    # A folder for OCL_ICD_VENDORS, with this driver and PoCL.
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${fault})
    file(GENERATE OUTPUT ${folder}/fake.icd CONTENT "$<TARGET_FILE:fake_${fault}>\n")
    if(CLWB_POCL_ICD)
        configure_file(${CLWB_POCL_ICD} ${folder}/pocl.icd COPYONLY)
    endif()
endforeach()
target_compile_definitions(fake_symbol_only PRIVATE EXPORTS_ENTRY_POINT)

# A layer over PoCL, for the quirks that only a driver which builds and runs kernels can show.
add_library(quirks_layer MODULE quirks_layer.cpp)
target_compile_options(quirks_layer PRIVATE -O0 -fno-sanitize=all)
add_dependencies(clwb_test_settings quirks_layer)
