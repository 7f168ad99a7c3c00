include(${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(kiln_command ${sources})
target_include_directories(kiln_command PRIVATE .)
target_link_libraries(kiln_command PRIVATE kiln::kiln)
kiln_embed_text(kiln_command bench/advance.cl bench/advance.cu)

# The installed command finds the library by a relative path, so any prefix works and the prefix can be moved.
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(kiln_command PROPERTIES OUTPUT_NAME kiln INSTALL_RPATH "$ORIGIN/${library_folder}")
install(TARGETS kiln_command)
install(FILES ${PROJECT_SOURCE_DIR}/docs/kiln.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC FILES_MATCHING PATTERN *.md)
