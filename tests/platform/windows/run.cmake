# Runs a program under Wine, in the environment of a Windows build's tests.
#   cmake -DBUILD=FOLDER "-DCOMMAND=PROGRAM;ARGUMENT..." [-DPATH=FOLDER] -P run.cmake
include("${BUILD}/tests/environment.cmake")
if(PATH)
  set(ENV{WINEPATH} "Z:${PATH}")
endif()
execute_process(COMMAND wine ${COMMAND} COMMAND_ERROR_IS_FATAL ANY)
