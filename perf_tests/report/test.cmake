# Runs the program REPORT on small pages in WORK, and then on a copy of the manual in SOURCE_DIR.
cmake_minimum_required(VERSION 3.25)

# Each <old/new> is a cell before and after the report.
set(page [[
Prose stays: a-row 1.

| Row | Work | Winnow | Floor | CUB | Best Kokkos | Speed-up |
|---|---|--:|--:|--:|--:|--:|
| a-row | its `work` | <1/200> | <1/50.0> | <1/800> | <1/400> | <1/2.00> |
| no-cub |  | <1/12.5> | <1/10.0> | <1/> | <1/6.2> | <1/0.50> |
| other-absent | stays | 7 | 7 | 7 | 7 | 1.00 |

| Row | Computed | Returning | From `LayoutLeft` | `scatter_add` | `Accumulator` | Uniform bins | Explicit edges |
|---|--:|--:|--:|--:|--:|--:|--:|
| a-row | <1/101> | <1/102> | <1/103> | <1/104> | <1/105> | <1/106> | <1/107> |

| Row | Winnow | Peer | Its time | Speed-up |
|---|--:|---|--:|--:|
| sparse | <1/100> | <old/sort + drop> | <1/250> | <1/2.50> |

| Row | Winnow, ms | Floor, ms | Peer | Its time, ms | Speed-up |
|---|--:|--:|---|--:|--:|
| host-a-row | <1/4.8> | <1/2.4> | <old/scan> | <1/120> | <1/25.00> |

| Call | Work | 10^3 | 10^6 | 10^9 | Over the floor | Speed-up | Growth | Least speed-up | Costly | Scratch, MiB |
|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|
| `call` |  | <1/10.0> | <1/20.0> | <1/3000> | <1/1.5> | <1/2.00> | <1/9.0> | <1/0.50> | <1/1.25> | <1/127> |
| `one_size` |  | 7 | 7 | 7 | 7 | 7 | 7 | 7 | 7 | 7 |

| Another table | Winnow |
|---|---|
| a-row | stays |
]])
string(REGEX REPLACE "<([^/]*)/([^>]*)>" "\\1" before "${page}")
string(REGEX REPLACE "<([^/]*)/([^>]*)>" "\\2" after "${page}")

set(output "\
a-row   winnow   200.2 | atomic 400.0 (2.00) | cub sort 800.0 (4.00) | floor 50.0 (0.25) \
| scan 900.0 (4.50) | winnow Accumulator 105.0 (0.52) | winnow computed 101.0 (0.50) \
| winnow edges 107.0 (0.53) | winnow histogram 106.0 (0.53) | winnow left 103.0 (0.51) \
| winnow returning 102.0 (0.51) | winnow scatter_add 104.0 (0.52)
Cuda, median microseconds; in brackets, the time over Winnow's
no-cub  winnow    12.5 | atomic 6.2 (0.50) | bare kernel 10.0 (0.80)
sparse  winnow   100.0 | allocation alone 5.0 (0.05) | sort + drop 250.0 (2.50) | zeros 300.0 (3.00)
host-a-row winnow 4800.0 | floor 2400.0 (0.50) | scan 120000.0 (25.00)
call-1e3 winnow 10.0 | scratch MiB 0.0
call-1e4 winnow 11.0 | by hand 5.5 (0.50)
call-1e5 winnow 12.0 | winnow costly 50.0 (4.17) | winnow stored by hand 40.0 (3.33)
call-1e6 winnow 20.0
call-1e7 winnow 100.0
call-1e8 winnow 900.0
call-1e9 winnow 3000.0 | cub 6000.0 (2.00) | floor 2000.0 (0.67) | scratch MiB 126.8
one_size-1e9 winnow 1.0
in-no-table winnow 1.0
")

# Checks the exit status, and that the messages match a pattern.
function(report output expected_status pattern)
  file(WRITE ${WORK}/output.txt "${output}")
  execute_process(COMMAND ${REPORT} . output.txt ${ARGN} WORKING_DIRECTORY ${WORK}
                  RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(NOT status EQUAL expected_status OR NOT said MATCHES "${pattern}")
    message(FATAL_ERROR "Expected ${expected_status} and '${pattern}', but got ${status} and ${said}")
  endif()
endfunction()

function(start_with text)
  file(REMOVE_RECURSE ${WORK})
  file(WRITE ${WORK}/README.md "${text}")
  file(WRITE ${WORK}/docs/performance.md "${text}")
endfunction()

function(expect_pages expected)
  foreach(name README.md docs/performance.md)
    file(READ ${WORK}/${name} text)
    if(NOT text STREQUAL expected)
      message(FATAL_ERROR "${name} holds\n${text}\nand not\n${expected}")
    endif()
  endforeach()
endfunction()

function(expect_refusal text output pattern)
  start_with("${text}")
  report("${output}" 1 "${pattern}" ${ARGN})
  expect_pages("${text}")
  if(EXISTS ${WORK}/docs/speed_up.svg)
    message(FATAL_ERROR "A chart was drawn in spite of '${pattern}'")
  endif()
endfunction()

string(ASCII 239 187 191 byte_order_mark)
string(REPLACE "\n" "\r\n" from_windows "${byte_order_mark}${output}")
foreach(form output from_windows)
  start_with("${before}")
  report("${${form}}" 0 "no-cub no longer has a figure.*one_size stays as it was.*Wrote 6 of the 8")
  expect_pages("${after}")
endforeach()

# 1x is at 320, and each doubling adds 75.
file(READ ${WORK}/docs/speed_up.svg chart)
if(NOT chart MATCHES ">a-row<[^\n]*H395.0'[^\n]*cx='545.0'.*>no-cub<[^\n]*H245.0'"
   OR chart MATCHES "absent|sparse|host-|>call")
  message(FATAL_ERROR "The chart is wrong:\n${chart}")
endif()

expect_refusal("${before}" "${output}bad winnow 1.0 WRONG: cub\n" "line 15: bad is marked WRONG: cub")
expect_refusal("${before}" "" "no rows")
expect_refusal("${before}" "Built winnow in 3 s\n" "no rows")
expect_refusal("${before}" "in-no-table winnow 1.0\n" "fills none of its rows")
expect_refusal("${before}" "a-row winnow 200.0 | cub 80" "line 1: cannot read \"cub 80\"")
expect_refusal("${before}" "a-row:winnow 200.0 | cub 800.0 (4.00)\n" "line 1: cannot read")
expect_refusal("${before}" "a-row winnow 200,5 | cub 1,0 (0,00)\n" "line 1: cannot read")
expect_refusal("${before}" "${output}" "a-row comes a second time" output.txt)
expect_refusal("${before}" "${output}" "absent.txt: cannot read this file" absent.txt)
expect_refusal("| Row | Time |\n|---|---|\n| a-row | 1 |\n" "${output}" "unknown heading \"Time\"")
expect_refusal("| Row | Winnow |\n|---|---|\n| a-row |\n" "${output}" "line 3: expected 2 cells")

# The manual has only known headings, and its chart shows its tables. No host row is in the chart.
file(REMOVE_RECURSE ${WORK})
file(COPY ${SOURCE_DIR}/README.md ${SOURCE_DIR}/docs DESTINATION ${WORK} NO_SOURCE_PERMISSIONS)
report("host-argmin winnow 1.0\n" 0 "Wrote 1 of")
file(READ ${WORK}/docs/speed_up.svg drawn)
file(READ ${SOURCE_DIR}/docs/speed_up.svg published)
if(NOT drawn STREQUAL published)
  message(FATAL_ERROR "docs/speed_up.svg differs from the tables, which give ${WORK}/docs/speed_up.svg")
endif()
