if(NOT TARGET kiln_command)
  return()
endif()
find_package(Python3 3.10 REQUIRED)

# cli_test(NAME SCRIPT [DEVICE]) runs a script of this folder against the built programs.
function(cli_test name script)
  kiln_add_test(cli/${name} Python3::Interpreter -B tests/cli/${script}.py)
  set_tests_properties(cli/${name} PROPERTIES ENVIRONMENT
                       "KILN_TEST_PROGRAMS=$<TARGET_FILE_DIR:kiln_command>;KILN_DEVICE=${ARGN}")
endfunction()

cli_test(usage test_usage)
cli_test(info test_info opencl)
cli_test(npy test_npy opencl)
cli_test(compile test_compile)
cli_test(cache test_cache opencl)
foreach(device opencl cuda)
  cli_test(run/${device} test_run ${device})
  cli_test(bench/${device} test_bench ${device})
  if(TARGET histogram)
    cli_test(histogram/${device} test_histogram ${device})
  endif()
endforeach()
