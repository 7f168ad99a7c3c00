# A user's project. check.sh copies it out of the checkout, along with the histogram example.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(kiln GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(kiln)
else()
  find_package(kiln 1.0 REQUIRED)
endif()

add_executable(histogram histogram.c)
target_link_libraries(histogram PRIVATE kiln::kiln)

add_executable(histogram_static histogram.c)
target_link_libraries(histogram_static PRIVATE kiln::static)

add_executable(histogram_cxx histogram.cpp)
set_target_properties(histogram_cxx PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(histogram_cxx PRIVATE kiln::kiln)
