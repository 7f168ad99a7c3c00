enable_language(CXX)
kiln_benchmark(bench_cxx_launch launch.cpp launch_from_c.c)
set_target_properties(bench_cxx_launch PROPERTIES CXX_STANDARD 17)
