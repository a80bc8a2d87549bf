# Fails unless PROGRAM prints the same checksum on 1, 2 and 5 threads.
foreach(threads 1 2 5)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env OMP_NUM_THREADS=${threads} OMP_PROC_BIND=false
                          OMP_WAIT_POLICY=passive ${PROGRAM}
                  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output MATCHES "checksum ([0-9a-f]+)")
    message(FATAL_ERROR "No checksum in: ${output}")
  endif()
  list(APPEND checksums ${CMAKE_MATCH_1})
endforeach()
list(REMOVE_DUPLICATES checksums)
if(checksums MATCHES ";")
  message(FATAL_ERROR "The checksums differ: ${checksums}")
endif()
