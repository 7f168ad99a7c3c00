file(GLOB sources CONFIGURE_DEPENDS *.c)
kiln_test_program(builtins kiln_objects ${sources} ../translate/host.c ../translate/translated.c)
kiln_add_test(builtins/cuda builtins cuda)
kiln_add_test(builtins/host builtins host)
set_tests_properties(builtins/host PROPERTIES LABELS local)

# Without a GPU, these show that the PTX in the headers compiles, and run <kiln/block.h> as a vendor's compiler gets it.
kiln_add_test(builtins/sm_90 builtins sm_90 *_agree)
