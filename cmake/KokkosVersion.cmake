# Sets `result` to the version of the Kokkos in use. One that was added as a subdirectory only tells
# it there.
function(winnow_get_kokkos_version result)
  set(version "${Kokkos_VERSION}")
  if(NOT version AND TARGET kokkoscore)
    get_target_property(folder kokkoscore SOURCE_DIR)
    get_directory_property(version DIRECTORY "${folder}" DEFINITION Kokkos_VERSION)
  endif()
  set(${result} "${version}" PARENT_SCOPE)
endfunction()
