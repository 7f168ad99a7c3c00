kiln_test_program(builtins kiln_objects main.c runner.c sweep.c convert.c integer.c math.c vectors.c
                  ../translate/host.c ../translate/translated.c)
kiln_add_test(builtins/cuda builtins cuda)
kiln_add_test(builtins/host builtins host)
set_tests_properties(builtins/host PROPERTIES LABELS local)
