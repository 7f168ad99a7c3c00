# These link the library's objects, so that they can run one kind of device's kernels on another.
add_library(algorithms_support OBJECT support.c arrays.c imitate.c)
target_link_libraries(algorithms_support PUBLIC harness_alone kiln_objects)

foreach(area reduce scan select sort calls huge)
  kiln_test_program(algorithms_${area} "algorithms_support;kiln_objects" ${area}.c)
endforeach()
foreach(area reduce scan select sort)
  kiln_add_device_tests(algorithms/${area} algorithms_${area} opencl cuda oclgrind)
endforeach()
kiln_add_device_tests(algorithms/calls algorithms_calls opencl cuda double)
kiln_add_test(algorithms/huge/gpu algorithms_huge)
