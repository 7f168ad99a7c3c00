# What only Windows has.
if(NOT WIN32)
  return()
endif()

kiln_test_program(windows_loading modules_support loading.c)
kiln_add_device_tests(windows/loading windows_loading double)

kiln_test_program(windows_files modules_support files.c)
kiln_add_device_tests(windows/files windows_files opencl double)
