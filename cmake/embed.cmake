# clwb_embed_text(TARGET NAMESPACE::NAME FILE): compiles the text of FILE into TARGET, and again whenever FILE changes.
# The code that uses the text declares it in that namespace, as `extern const std::string_view NAME;`.
function(clwb_embed_text target variable file)
    cmake_path(ABSOLUTE_PATH file)
    string(MAKE_C_IDENTIFIER ${variable} stem)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${stem}.cpp)
    add_custom_command(OUTPUT ${source} DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DVARIABLE=${variable} -DTEXT_FILE=${file} -DSOURCE_FILE=${source}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# The build runs this file as a script, to write the source file.
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ "${TEXT_FILE}" text)
    string(REGEX MATCH "^(.+)::(.+)$" matched "${VARIABLE}")
    file(WRITE "${SOURCE_FILE}" "#include <string_view>\nnamespace ${CMAKE_MATCH_1} {\n"
         "extern const std::string_view ${CMAKE_MATCH_2} = R\"embedded_text(${text})embedded_text\";\n}\n")
endif()
