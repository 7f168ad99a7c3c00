foreach(library cuda nvrtc opencl)
  kiln_test_program(raw_${library}_calls kiln ${library}_calls.c)
  kiln_add_test(raw/calls/${library} raw_${library}_calls)
endforeach()

kiln_test_program(raw_no_library kiln no_library.c)
kiln_add_test(raw/no_library raw_no_library)
target_link_libraries(raw_no_library PRIVATE Threads::Threads)

find_package(Python3 3.10 REQUIRED)
foreach(check alone beside_vendor against_vendor exports current)
  kiln_add_test(raw/headers/${check} Python3::Interpreter -B tests/raw/headers.py ${check} --cc=${CMAKE_C_COMPILER}
                --sanitize=${KILN_SANITIZE} --libraries=$<TARGET_FILE_DIR:kiln>)
  set_tests_properties(raw/headers/${check} PROPERTIES LABELS local)
endforeach()
