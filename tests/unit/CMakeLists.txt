# Each file is one program that tests internals and needs no device.
file(GLOB tests CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS tests)
  cmake_path(GET source STEM name)
  kiln_test_program(unit_${name} kiln_objects ${source})
  add_test(NAME unit/${name} COMMAND unit_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
