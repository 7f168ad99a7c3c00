add_library(compat_layout OBJECT 1.0/layout.c)
target_link_libraries(compat_layout PRIVATE kiln::kiln)
# Padding would hold garbage, which a later field in its place would take for an option.
target_compile_options(compat_layout PRIVATE -Werror=padded)

foreach(name memory kernels raw)
  add_executable(compat_${name} 1.0/${name}.c)
  target_link_libraries(compat_${name} PRIVATE kiln::kiln)
  foreach(device opencl cuda)
    kiln_add_test(compat/${name}/${device} compat_${name})
    set_tests_properties(compat/${name}/${device} PROPERTIES ENVIRONMENT KILN_DEVICE=${device})
  endforeach()
endforeach()

if(TARGET kiln_command)
  find_package(Python3 3.10 REQUIRED)
  kiln_add_test(compat/commands Python3::Interpreter -B tests/compat/1.0/commands.py $<TARGET_FILE:kiln_command>)
  set_tests_properties(compat/commands PROPERTIES ENVIRONMENT KILN_DEVICE=opencl)
  kiln_add_test(compat/earlier_release Python3::Interpreter -B tests/compat/earlier_release.py
                $<TARGET_FILE:kiln_command>)
endif()

kiln_add_test(compat/unedited sha256sum --check --quiet --strict tests/compat/SHA256SUMS)
