# find_package(kiln) gives kiln::kiln, the shared library, and on Linux also kiln::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/kiln-targets.cmake")
