include(${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake)

# kiln_example(NAME) builds bin/NAME from NAME.c, with the text of NAME.cl inside it if there is one.
function(kiln_example name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE kiln::kiln m)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl)
    kiln_embed_text(${name} ${name}.cl)
  endif()
endfunction()

# kiln_example_test(NAME COMMAND...) adds the test example/NAME. Exit code 77 means that this machine can't run it.
function(kiln_example_test name)
  add_test(NAME example/${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(example/${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

kiln_example(saxpy)
kiln_example_test(saxpy saxpy)
set_tests_properties(example/saxpy PROPERTIES PASS_REGULAR_EXPRESSION "^12 24 36 48\n$"
                                              SKIP_REGULAR_EXPRESSION "no device")

kiln_example(histogram)
kiln_example_test(histogram histogram $<TARGET_FILE:kiln>)

kiln_example(words)
kiln_example_test(words words examples/words_sample.txt)
set_tests_properties(example/words PROPERTIES PASS_REGULAR_EXPRESSION "^ +5 the\n +3 kiln\n +2 über\n.*17 words, 10 different\n$"
                                              SKIP_REGULAR_EXPRESSION "no device")

kiln_example(pipeline)
kiln_example_test(pipeline pipeline)

add_executable(gpt2 gpt2/main.c gpt2/model.c gpt2/safetensors.c gpt2/vocabulary.c gpt2/input.c)
target_link_libraries(gpt2 PRIVATE kiln::kiln)
kiln_embed_text(gpt2 gpt2/gpt2.cl)
find_package(Python3 3.10 QUIET)
if(Python3_FOUND)
  kiln_example_test(gpt2 Python3::Interpreter -B examples/gpt2/test_gpt2.py $<TARGET_FILE:gpt2>)
endif()

kiln_example(raw_driver)
kiln_example_test(raw_driver/cuda raw_driver)
set_tests_properties(example/raw_driver/cuda PROPERTIES SKIP_REGULAR_EXPRESSION "CUDA_ERROR_(NO_DEVICE|STUB_LIBRARY)")

find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
find_library(STB_LIBRARY NAMES libstb.a stb)
if(STB_INCLUDE_DIR AND STB_LIBRARY)
  kiln_example(sharpen)
  target_include_directories(sharpen SYSTEM PRIVATE ${STB_INCLUDE_DIR})
  target_link_libraries(sharpen PRIVATE ${STB_LIBRARY} m)
  kiln_example_test(sharpen sh examples/sharpen_test.sh $<TARGET_FILE:sharpen>)
else()
  message(STATUS "No stb, so the sharpen example is left out")
endif()

find_package(CUDAToolkit 11.5 QUIET)
if(TARGET CUDA::cublas AND TARGET CUDA::cudart)
  kiln_example(cublas)
  target_link_libraries(cublas PRIVATE CUDA::cublas CUDA::cudart)
  kiln_example_test(cublas cublas)
else()
  message(STATUS "No CUDA toolkit with cuBLAS, so the cublas example is left out")
endif()

find_package(MPI QUIET COMPONENTS C)
if(MPI_FOUND)
  kiln_example(heat)
  target_link_libraries(heat PRIVATE MPI::MPI_C)
  kiln_example_test(heat sh examples/heat_test.sh ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:heat>)
else()
  message(STATUS "No MPI, so the heat example is left out")
endif()
