include(${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake)

# kiln_example(NAME) builds bin/NAME from NAME.c, with the text of NAME.cl inside it if there is one.
function(kiln_example name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE kiln::kiln m)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl)
    kiln_embed_text(${name} ${name}.cl)
  endif()
endfunction()

# kiln_example_test(NAME ARGUMENT...) runs it under CTest. Exit code 77 means that this machine can't.
function(kiln_example_test name)
  add_test(NAME example_${name} COMMAND ${name} ${ARGN})
  set_tests_properties(example_${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

kiln_example(raw_driver)
add_test(NAME example_raw_driver_cuda COMMAND raw_driver)
set_tests_properties(example_raw_driver_cuda PROPERTIES SKIP_REGULAR_EXPRESSION "CUDA_ERROR_(NO_DEVICE|STUB_LIBRARY)")
