# Fails unless every kernel in the file EXAMPLES is launched on `exec`. One on the default instance
# would race with the calls around it.
file(READ ${EXAMPLES} text)
string(REGEX MATCHALL "parallel_(for|reduce|scan)\\([^,]*," launches "${text}")
if(NOT launches)
  message(FATAL_ERROR "${EXAMPLES} launches no kernel")
endif()
list(FILTER launches EXCLUDE REGEX "\\(exec,$")
if(launches)
  message(FATAL_ERROR "These launches in the manual do not name exec: ${launches}")
endif()
