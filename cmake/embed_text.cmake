# kiln_embed_text(TARGET FILE...) lets TARGET's sources hold each FILE as a string, so that the program runs anywhere:
#
#   static const char source[] = {
#   #include "saxpy.cl.inc"
#   };
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${INPUT}" hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  file(WRITE "${OUTPUT}" "${bytes} 0\n")
  return()
endif()

function(kiln_embed_text target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.embedded)
  foreach(path IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH path)
    cmake_path(GET path FILENAME name)
    add_custom_command(
      OUTPUT ${folder}/${name}.inc
      COMMAND ${CMAKE_COMMAND} -DINPUT=${path} -DOUTPUT=${folder}/${name}.inc -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${path} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${name}.inc)
  endforeach()
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
