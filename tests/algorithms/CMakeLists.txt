# These link the library's objects, so that they can run one kind of device's kernels on another.
add_library(algorithms_support OBJECT support.c arrays.c imitate.c)
target_link_libraries(algorithms_support PUBLIC harness_alone kiln_objects)

foreach(area reduce scan select sort calls huge)
  kiln_test_program(algorithms_${area} "algorithms_support;kiln_objects" ${area}.c)
endforeach()
foreach(area reduce scan select sort)
  kiln_add_device_tests(algorithms/${area} algorithms_${area} opencl oclgrind)
  # CUDA compiles every type with every operation, so the types are dealt out to tests that can run side by side.
  foreach(part 0 1 2)
    kiln_add_device_tests(algorithms/${area}/${part} algorithms_${area} cuda)
    set_property(TEST algorithms/${area}/${part}/cuda APPEND PROPERTY ENVIRONMENT KILN_TEST_THIRD=${part})
  endforeach()
endforeach()
kiln_add_device_tests(algorithms/calls algorithms_calls opencl cuda double)
kiln_add_test(algorithms/huge/gpu algorithms_huge)
