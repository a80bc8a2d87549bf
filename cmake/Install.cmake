# Installs the library and a CMake package that finds the dependencies that it was built with.
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/KokkosVersion.cmake)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Winnow)

# Sets `hint` to where the package looks first. An embedded dependency lives in the build tree, so
# it moves in with the package.
function(winnow_install_dependency name found_in hint)
  cmake_path(IS_PREFIX WINNOW_EMBEDDED_DIR "${found_in}" is_embedded)
  if(is_embedded AND WINNOW_KOKKOS_IS_EMBEDDED)
    install(DIRECTORY ${WINNOW_EMBEDDED_DIR}/${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/winnow
            USE_SOURCE_PERMISSIONS)
    set(found_in "\${CMAKE_CURRENT_LIST_DIR}/../../winnow/${name}")
  endif()
  set(${hint} "${found_in}" PARENT_SCOPE)
endfunction()

winnow_install_dependency(kokkos "${Kokkos_DIR}" kokkos_hint)
if(sparse IN_LIST WINNOW_LAYERS)
  winnow_install_dependency(kokkos-kernels "${KokkosKernels_DIR}" kernels_hint)
endif()

winnow_get_kokkos_version(kokkos_version)
configure_file(${CMAKE_CURRENT_LIST_DIR}/WinnowConfig.cmake.in WinnowConfig.cmake @ONLY)
write_basic_package_version_file(WinnowConfigVersion.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS winnow EXPORT WinnowTargets)
install(EXPORT WinnowTargets NAMESPACE Winnow:: DESTINATION ${package_dir})
foreach(layer IN LISTS WINNOW_LAYERS)
  install(TARGETS winnow_${layer} EXPORT Winnow-${layer})
  install(EXPORT Winnow-${layer} NAMESPACE Winnow:: FILE ${layer}_layer.cmake
          DESTINATION ${package_dir})
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/winnow TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/WinnowConfig.cmake ${PROJECT_BINARY_DIR}/WinnowConfigVersion.cmake
              ${CMAKE_CURRENT_LIST_DIR}/KokkosVersion.cmake
        DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME winnow-${PROJECT_VERSION})
  set(CPACK_SOURCE_GENERATOR "")
  include(CPack)
endif()
