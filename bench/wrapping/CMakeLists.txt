kiln_benchmark(bench_wrapping main.c)
