# Fails unless each header under INCLUDE_DIR includes only its own layer and those below it, and
# unless the public headers hold no internals.
cmake_minimum_required(VERSION 3.25)

# From the bottom up. A header that is not named belongs to its folder.
set(layers
    detail/traits.hpp concepts.hpp detail/base/ detail/backend/ detail/tuning/ detail/memory/
    detail/source/ detail/arguments/ core/ core.hpp detail/primitives/ detail/compact/
    detail/select/ detail/exact/ detail/accumulate/ detail/scatter/ detail/histogram/
    compact/ compact.hpp select/ select.hpp accumulate/ accumulate.hpp winnow.hpp
    detail/mpi/ mpi/ mpi.hpp)
# The public matrix types lie between their trait and the engines that make them.
set(sparse_types detail/sparse/traits.hpp sparse/diagonal.hpp sparse/matrix.hpp)
list(APPEND layers ${sparse_types} detail/sparse/ sparse/ sparse.hpp)

function(find_layer header result)
  list(FIND layers ${header} found)
  if(found EQUAL -1)
    string(REGEX MATCH "^(detail/)?[a-z]+/" folder ${header})
    list(FIND layers "${folder}" found)
  endif()
  if(found EQUAL -1)
    message(FATAL_ERROR "${header} is in no layer")
  endif()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE headers RELATIVE ${INCLUDE_DIR} ${INCLUDE_DIR}/*.hpp)
if(NOT headers)
  message(FATAL_ERROR "${INCLUDE_DIR} has no headers")
endif()
foreach(header IN LISTS headers)
  find_layer(${header} own)
  file(READ ${INCLUDE_DIR}/${header} text)
  string(REGEX MATCHALL "#include <winnow/[^>]*" includes "${text}")
  list(TRANSFORM includes REPLACE "#include <winnow/" "")
  foreach(included IN LISTS includes)
    find_layer(${included} other)
    if(other GREATER own)
      message(SEND_ERROR "${header} includes ${included}, which is in a higher layer")
    endif()
  endforeach()
  if(NOT header MATCHES "^detail/" AND text MATCHES "\nnamespace (winnow::)?detail")
    message(SEND_ERROR "${header} is public, but defines internals")
  endif()
  if(NOT header MATCHES "^detail/backend/" AND text MATCHES "(Team|Group)::size (==|>) 1[^0-9]")
    message(SEND_ERROR "${header} tests a group's size, and should ask for a capability")
  endif()
endforeach()
