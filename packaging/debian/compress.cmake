# Debian wants man pages and the changelog compressed.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} ${share}/doc/clworkbench/changelog COMMAND_ERROR_IS_FATAL ANY)
