find_package(Threads REQUIRED)

# Headers that kernels include travel inside the library.
set(public ${PROJECT_SOURCE_DIR}/include/kiln)
file(GLOB embedded CONFIGURE_DEPENDS ${public}/kernel.h ${public}/block.h ${public}/image*.h clc/builtins/*.hpp algorithms/kernels/*.cl
     backend/cuda/nvrtc/*.hpp backend/cuda/nvrtc/libc/*.hpp)
add_custom_command(
  OUTPUT embedded_files.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=embedded_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)

# The cache is keyed on Kiln's own code, so a patched library never meets an earlier one's entries. All of it counts,
# since a list of the files that matter would go stale unnoticed.
file(GLOB_RECURSE own_code CONFIGURE_DEPENDS * ${PROJECT_SOURCE_DIR}/include/*)
add_custom_command(
  OUTPUT fingerprint.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${own_code}" -DOUTPUT=fingerprint.c -P ${PROJECT_SOURCE_DIR}/cmake/fingerprint.cmake
  DEPENDS ${own_code} ${PROJECT_SOURCE_DIR}/cmake/fingerprint.cmake
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(kiln_objects OBJECT ${sources} embedded_files.c fingerprint.c)
set_target_properties(kiln_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(kiln_objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_options(kiln_objects PRIVATE -fno-lto -fno-semantic-interposition -fno-plt -ffunction-sections -fdata-sections)
target_link_libraries(kiln_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_library(kiln SHARED $<TARGET_OBJECTS:kiln_objects>)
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

foreach(library kiln kiln_static)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
add_library(kiln::kiln ALIAS kiln)
add_library(kiln::static ALIAS kiln_static)
