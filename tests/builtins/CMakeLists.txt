kiln_test_program(builtins kiln_objects main.c runner.c sweep.c convert.c integer.c math.c vectors.c)
kiln_add_test(builtins/cuda builtins cuda)
