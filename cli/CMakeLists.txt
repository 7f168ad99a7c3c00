include(${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(kiln_command ${sources} ${PROJECT_SOURCE_DIR}/src/base/json.c)
set_target_properties(kiln_command PROPERTIES OUTPUT_NAME kiln)
target_include_directories(kiln_command PRIVATE . ${PROJECT_SOURCE_DIR}/src) # for the JSON writer alone
target_link_libraries(kiln_command PRIVATE kiln::kiln)
kiln_embed_text(kiln_command bench/advance.cl bench/advance.cu bench/churn.cl)
