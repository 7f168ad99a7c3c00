# libkiln.so and libkiln.a, from kiln_objects.
find_package(Threads REQUIRED)
set_target_properties(kiln_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(kiln_objects PRIVATE -fno-lto -fno-semantic-interposition -fno-plt -ffunction-sections -fdata-sections)
target_link_libraries(kiln_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

set_target_properties(kiln PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# Worker threads and driver callbacks point into the library, so dlclose must leave it mapped.
target_link_options(kiln PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)

# The archive is one object whose internal names are local, so they can't collide with a program's own.
add_custom_command(
  OUTPUT kiln.o
  COMMAND ${CMAKE_LINKER} -r -o kiln.o $<TARGET_OBJECTS:kiln_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden kiln.o
  DEPENDS kiln_objects $<TARGET_OBJECTS:kiln_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(kiln_static STATIC kiln.o)
set_target_properties(kiln_static PROPERTIES OUTPUT_NAME kiln EXPORT_NAME static LINKER_LANGUAGE C)
target_include_directories(kiln_static INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
add_library(kiln::static ALIAS kiln_static)

foreach(library kiln kiln_static)
  target_link_libraries(${library} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
