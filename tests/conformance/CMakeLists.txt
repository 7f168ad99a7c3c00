# For `make conformance`, which takes too long to be one of the tests.
add_executable(conformance_worker worker.c)
target_link_libraries(conformance_worker PRIVATE kiln)
