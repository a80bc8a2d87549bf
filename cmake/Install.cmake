# Installs the library and a CMake package that finds the Kokkos that it was built with.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Winnow)
if(WINNOW_KOKKOS_IS_EMBEDDED)
  # The embedded Kokkos lives in the build tree, so it moves in with the package.
  install(DIRECTORY ${WINNOW_EMBEDDED_DIR}/kokkos DESTINATION ${CMAKE_INSTALL_LIBDIR}/winnow
          USE_SOURCE_PERMISSIONS)
  set(kokkos_hint "\${CMAKE_CURRENT_LIST_DIR}/../../winnow/kokkos")
else()
  set(kokkos_hint "${Kokkos_DIR}")
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/WinnowConfig.cmake.in WinnowConfig.cmake @ONLY)
write_basic_package_version_file(WinnowConfigVersion.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS winnow EXPORT WinnowTargets)
install(EXPORT WinnowTargets NAMESPACE Winnow:: DESTINATION ${package_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/winnow TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/WinnowConfig.cmake ${PROJECT_BINARY_DIR}/WinnowConfigVersion.cmake
        DESTINATION ${package_dir})
