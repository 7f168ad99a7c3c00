kiln_test_program(translate_front_end kiln_objects front_end.c translated.c)
kiln_add_test(translate/front_end translate_front_end)

kiln_test_program(translate_accesses kiln_objects accesses.c translated.c)
kiln_add_test(translate/accesses translate_accesses)

kiln_test_program(translate_variants kiln_objects variants.c cases.c translated.c)
kiln_add_test(translate/variants translate_variants)

kiln_test_program(translate_with_nvrtc kiln_objects with_nvrtc.c cases.c translated.c)
kiln_add_test(translate/with_nvrtc translate_with_nvrtc)

kiln_test_program(translate_widths kiln_objects widths.c cases.c translated.c)
kiln_add_test(translate/widths translate_widths)

# tests/ports/bundles.sh runs this one.
kiln_test_program(translate_bundled kiln_harness bundled.c cases.c)

# This needs PoCL, the driver double or a GPU.
if(NOT WIN32)
  kiln_test_program(translate_on_devices kiln_harness on_devices.c cases.c)
  kiln_add_device_tests(translate/on_devices translate_on_devices opencl cuda)

  kiln_test_program(translate_lanes kiln_harness lanes.c)
  kiln_add_device_tests(translate/lanes translate_lanes cuda)
endif()
