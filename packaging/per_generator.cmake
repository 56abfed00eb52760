# CPack reads this before each package, to choose its contents.
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
if(CPACK_GENERATOR STREQUAL "DEB")
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build} clworkbench debian /)
    set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian/compress.cmake)
else()
    set(CPACK_INSTALL_CMAKE_PROJECTS ${build} clworkbench tarball /)
endif()
