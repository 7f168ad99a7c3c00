kiln_benchmark(bench_compile main.c)
