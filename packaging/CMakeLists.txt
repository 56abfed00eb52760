# What `cmake --install` installs besides the API. The target `installable` builds all that it needs.
add_custom_target(installable ALL)
add_dependencies(installable clwb clwb_api)

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS clwb)
install(TARGETS clwb_layer DESTINATION ${CMAKE_INSTALL_LIBDIR}/clworkbench)
install(FILES completion.sh DESTINATION ${data}/bash-completion/completions RENAME clwb)
install(FILES ../resources/experiment.schema.json DESTINATION ${data}/clworkbench)
install(DIRECTORY ../kernels/ DESTINATION ${data}/clworkbench/examples)
install(FILES ../README.md ../LICENSE copyright TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
# The manual links to the examples and the schema by their folders in the source tree.
file(RELATIVE_PATH data_from_manual ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/clworkbench)
file(CREATE_LINK ${data_from_manual}/examples ${CMAKE_CURRENT_BINARY_DIR}/kernels SYMBOLIC)
file(CREATE_LINK ${data_from_manual} ${CMAKE_CURRENT_BINARY_DIR}/resources SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kernels ${CMAKE_CURRENT_BINARY_DIR}/resources TYPE DOC)

# The notices of what is compiled into the programs, as the system that built them has them.
set(notices)
foreach(package bootstrap-icons libcli11-dev libcsv-dev libdtl-dev libfmt-dev libpng-dev
                libpugixml-dev libxxhash-dev nlohmann-json3-dev opencl-clhpp-headers zlib1g-dev)
    if(EXISTS /usr/share/doc/${package}/copyright)
        configure_file(/usr/share/doc/${package}/copyright third-party/${package}.txt COPYONLY)
        list(APPEND notices ${CMAKE_CURRENT_BINARY_DIR}/third-party/${package}.txt)
    endif()
endforeach()
install(FILES ${notices} DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party)

find_program(CLWB_PYTHON python3 HINTS /usr/bin)
if(CLWB_PYTHON)
    set(inputs ${CMAKE_CURRENT_SOURCE_DIR}/man_page.py ${CMAKE_CURRENT_SOURCE_DIR}/clwb.1.in)
    add_custom_command(OUTPUT clwb.1 COMMAND ${CLWB_PYTHON} ${inputs} $<TARGET_FILE:clwb> clwb.1 DEPENDS clwb ${inputs}
                       VERBATIM)
    target_sources(installable PRIVATE clwb.1)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clwb.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
else()
    message(STATUS "There is no python3, so clwb gets no man page")
endif()

if(CLWB_WINDOW)
    add_dependencies(installable clworkbench)
    install(TARGETS clworkbench)
    install(FILES completion.sh DESTINATION ${data}/bash-completion/completions RENAME clworkbench)
    install(FILES clworkbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES clworkbench.desktop DESTINATION ${data}/applications)
    install(FILES clworkbench.xml DESTINATION ${data}/mime/packages)
    install(FILES ../resources/clworkbench.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
endif()

# What only the tarball has, and what only the Debian package has.
install(TARGETS clwb clwb_layer DESTINATION . COMPONENT tarball EXCLUDE_FROM_ALL)
install(FILES ../LICENSE DESTINATION . COMPONENT tarball EXCLUDE_FROM_ALL)
install(FILES ${notices} DESTINATION third-party COMPONENT tarball EXCLUDE_FROM_ALL)
string(TIMESTAMP today "%a, %d %b %Y %H:%M:%S +0000" UTC)
set(CPACK_PACKAGE_CONTACT "clworkbench developers <developers@clworkbench.invalid>")
configure_file(debian/changelog.in changelog @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog TYPE DOC COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES debian/lintian-overrides DESTINATION ${data}/lintian/overrides RENAME clworkbench COMPONENT debian
        EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME clwb-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/per_generator.cmake)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench to run, verify and time OpenCL kernels")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Edit a kernel, choose how its buffers are made, and see whether the result is
right and how long each command took, with no host code to write.

This package has the window (clworkbench), the command line (clwb), a C++
library that runs experiments, the examples and the manual.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# dpkg-shlibdeps cannot see Qt's plugins, the driver, or the `cc` that compiles expressions and references.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.5), pocl-opencl-icd | opencl-icd, gcc | clang, libc6-dev | libc-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-19, openssh-client, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "oclgrind")
include(CPack)
