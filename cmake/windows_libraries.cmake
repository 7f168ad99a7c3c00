# kiln.dll and kiln.lib, from kiln_objects. There is no static library, which couldn't hide Kiln's internal names.
target_compile_definitions(kiln_objects PUBLIC KILN_BUILDING_DLL)
target_link_libraries(kiln_objects PUBLIC advapi32)
target_link_libraries(kiln PRIVATE advapi32)

# Every linker knows these names. The PDB's differs from that of kiln.exe, which lies in the same folder.
set_target_properties(kiln PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib PDB_NAME kiln_dll)

set(uses_avx512 core/transfer/uncached_copy.c)
if(MSVC)
  # Before version 19, clang-cl declares an instruction only if its macro is defined.
  set_source_files_properties(${uses_avx512} PROPERTIES COMPILE_DEFINITIONS
                              "__SSE3__;__SSSE3__;__SSE4_1__;__SSE4_2__;__AVX__;__AVX2__;__AVX512F__;__CLDEMOTE__")
elseif(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # gcc doesn't align the stack for wide vectors on Windows (its bug 54412).
  set_source_files_properties(${uses_avx512} PROPERTIES COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
endif()
