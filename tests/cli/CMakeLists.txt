if(NOT TARGET kiln_command)
  return()
endif()
find_package(Python3 3.10 REQUIRED)

# cli_test(NAME SCRIPT [DEVICE [VARIABLE=VALUE...]]) runs a script of this folder against the built programs.
function(cli_test name script)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR | emulator)
  list(POP_FRONT ARGN device)
  kiln_add_test(cli/${name} Python3::Interpreter -B tests/cli/${script}.py)
  # PoCL would compile each kernel once more for each size of block.
  set(environment KILN_TEST_PROGRAMS=$<TARGET_FILE_DIR:kiln_command> KILN_TEST_EMULATOR=${emulator}
                  KILN_DEVICE=${device} POCL_WORK_GROUP_SPECIALIZATION=0 ${ARGN})
  set_tests_properties(cli/${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

cli_test(usage test_usage)
cli_test(info test_info opencl)
cli_test(npy test_npy opencl)
cli_test(compile test_compile)
cli_test(cache test_cache cuda KILN_CUDA_LIBRARY=$<TARGET_FILE:fake_cuda>)
cli_test(signals test_signals opencl)
foreach(device opencl cuda)
  cli_test(run/${device} test_run ${device})
  cli_test(images/${device} test_images ${device})
  cli_test(bench/${device} test_bench ${device})
  if(TARGET histogram)
    cli_test(histogram/${device} test_histogram ${device})
  endif()
endforeach()

# These find kernels.cl compiled, rather than compile it at the same time.
set_tests_properties(cli/npy cli/signals PROPERTIES DEPENDS cli/run/opencl)
