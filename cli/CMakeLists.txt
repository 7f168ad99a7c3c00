include(${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(kiln_command ${sources})
set_target_properties(kiln_command PROPERTIES OUTPUT_NAME kiln)
target_include_directories(kiln_command PRIVATE .)
target_link_libraries(kiln_command PRIVATE kiln::kiln)
kiln_embed_text(kiln_command bench/advance.cl bench/advance.cu)
