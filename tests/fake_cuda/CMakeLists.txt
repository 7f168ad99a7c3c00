# The double of the CUDA driver (see fake_cuda.h), and the tests that only it makes possible.
file(GLOB sources CONFIGURE_DEPENDS driver/*.c)
list(FILTER sources EXCLUDE REGEX newer_calls)
add_library(fake_cuda_objects OBJECT ${sources})
target_include_directories(fake_cuda_objects PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(fake_cuda_objects PUBLIC Threads::Threads)

add_library(fake_cuda SHARED driver/newer_calls.c)
add_library(fake_cuda_11_4 SHARED)
set_target_properties(fake_cuda_objects fake_cuda PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
foreach(driver fake_cuda fake_cuda_11_4)
  target_link_libraries(${driver} PRIVATE fake_cuda_objects)
  # Each in a folder of its own, so that no program finds it by accident.
  set_target_properties(${driver} PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${driver})
endforeach()

kiln_test_program(double_rules kiln rules.c)
target_link_libraries(double_rules PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(double_rules fake_cuda)
kiln_add_test(double/rules double_rules)
set_tests_properties(double/rules PROPERTIES ENVIRONMENT LD_LIBRARY_PATH=$<TARGET_FILE_DIR:fake_cuda>)
