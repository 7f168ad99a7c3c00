# kiln_utf8_program(TARGET) makes a program's arguments, paths and console output UTF-8. Only Windows needs telling.
if(WIN32)
  enable_language(RC)
endif()

function(kiln_utf8_program target)
  if(NOT WIN32)
    return()
  endif()
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/windows/utf8)
  if(NOT TARGET kiln_utf8)
    add_library(kiln_utf8 OBJECT ${folder}/console.c ${folder}/utf8.rc)
    set_source_files_properties(${folder}/utf8.rc PROPERTIES OBJECT_DEPENDS ${folder}/utf8.manifest)
  endif()
  target_link_libraries(${target} PRIVATE kiln_utf8)
  if(MSVC)
    target_link_options(${target} PRIVATE /MANIFEST:NO) # the linker would add a second one
  endif()
endfunction()
