foreach(library cuda nvrtc opencl)
  kiln_test_program(raw_${library}_calls kiln ${library}_calls.c)
  kiln_add_test(raw/calls/${library} raw_${library}_calls)
endforeach()

kiln_test_program(raw_no_library kiln no_library.c)
kiln_add_test(raw/no_library raw_no_library)
target_link_libraries(raw_no_library PRIVATE Threads::Threads)

find_package(Python3 3.10 REQUIRED)
# Those that end in /cuda are skipped where the vendors' headers aren't installed.
foreach(name alone exports beside_vendor/cuda against_vendor/cuda current/cuda)
  string(REPLACE /cuda "" check ${name})
  kiln_add_test(raw/headers/${name} Python3::Interpreter -B tests/raw/headers.py ${check} --cc=${CMAKE_C_COMPILER}
                --sanitize=${KILN_SANITIZE} --libraries=$<TARGET_FILE_DIR:kiln>)
  set_tests_properties(raw/headers/${name} PROPERTIES LABELS local)
endforeach()
