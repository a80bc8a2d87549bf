# Builds the program of README in WORK, against the installation in PREFIX, and checks its output.
file(READ ${README} readme)

# Sets `block` to the README's only block of code in that language.
function(find_block language block)
  string(REGEX MATCHALL "```${language}\n" fences "${readme}")
  list(LENGTH fences count)
  if(NOT count EQUAL 1 OR NOT readme MATCHES "```${language}\n([^`]*)```")
    message(FATAL_ERROR "${README} needs exactly one ```${language} block, with no ` inside")
  endif()
  set(${block} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

find_block(cpp program)
find_block(cmake project)
find_block(text expected)

file(REMOVE_RECURSE ${WORK})
file(WRITE ${WORK}/app.cpp "${program}")
file(WRITE ${WORK}/CMakeLists.txt "${project}")

set(in_work WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} -B build -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER}
                        -DCMAKE_PREFIX_PATH=${PREFIX} -DCMAKE_BUILD_TYPE=Release ${in_work})
execute_process(COMMAND ${CMAKE_COMMAND} --build build ${in_work})
set(ENV{OMP_PROC_BIND} spread)  # or Kokkos 3 adds a warning to the output
execute_process(COMMAND ${WORK}/build/app OUTPUT_VARIABLE printed ${in_work})

if(NOT printed STREQUAL expected)
  message(FATAL_ERROR "The README's program prints\n${printed}but the README says\n${expected}")
endif()
