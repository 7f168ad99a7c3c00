# The flags for all of Kiln's own code. None of them reaches a project that uses Kiln.
if(CMAKE_C_COMPILER_ID STREQUAL MSVC)
  message(FATAL_ERROR "Microsoft's cl can use Kiln but can't build it. Build it with clang-cl (-T ClangCL for Visual "
                      "Studio, -DCMAKE_C_COMPILER=clang-cl for Ninja) or with MinGW-w64, and use find_package(kiln).")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)

if(MSVC) # clang-cl, to which -Wall means every warning there is
  add_compile_options(/W4 -Wno-sign-compare) # enums are signed in Microsoft's ABI
else()
  add_compile_options(-Wall -Wextra)
endif()
add_compile_options(-Wshadow -Wvla -Wformat=2 -Wno-format-nonliteral
                    "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wstrict-prototypes;-Wmissing-prototypes>")
if(KILN_WERROR)
  add_compile_options(-Werror)
endif()

# KILN_SYSTEM names the folder in each os/ that is built. KILN_MATH is the library behind <math.h>, if it is a separate one.
if(WIN32)
  set(KILN_SYSTEM windows)
  add_compile_definitions(_WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS _USE_MATH_DEFINES)
else()
  set(KILN_SYSTEM posix)
  set(KILN_MATH m)
  add_compile_definitions(_GNU_SOURCE)
endif()

# Programs need only the system's DLLs, so the compiler's own libraries are linked in.
set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>")
if(MINGW)
  add_link_options(-static)
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1) # the system's printf is older than C99
endif()

if(KILN_SANITIZE)
  add_compile_options(-fsanitize=${KILN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${KILN_SANITIZE})
endif()
if(KILN_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

# kiln_find_sources(VARIABLE) lists the C files in and below the current folder, but for those of another system.
function(kiln_find_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
  set(other_system windows posix)
  list(REMOVE_ITEM other_system ${KILN_SYSTEM})
  list(FILTER sources EXCLUDE REGEX "(^|/)${other_system}/")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
