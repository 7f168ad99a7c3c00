file(GLOB kernels CONFIGURE_DEPENDS *.cl *.cu)
kiln_benchmark(bench_kernels main.c images.c race.c workloads.c)
kiln_embed_text(bench_kernels ${kernels})
