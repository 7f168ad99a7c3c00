add_library(modules_support STATIC support.c)
target_link_libraries(modules_support PUBLIC kiln_harness)

function(modules_test name)
  kiln_test_program(modules_${name} modules_support ${name}.c)
  kiln_add_device_tests(modules/${name} modules_${name} ${ARGN})
endfunction()

modules_test(portable)
modules_test(cache opencl cuda double)
modules_test(cuda cuda double)
modules_test(versions double)
modules_test(cxx_sources cuda double)
