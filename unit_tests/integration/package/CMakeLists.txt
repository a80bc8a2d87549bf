# An outside project, against each form in which an application gets Winnow.
find_package(Git QUIET)

function(winnow_add_package_test form)
  set(work ${CMAKE_CURRENT_BINARY_DIR}/${form})
  add_test(NAME package_${form}_prepare COMMAND ${CMAKE_COMMAND} -DFORM=${form} -DWORK=${work}
    -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DBINARY_DIR=${PROJECT_BINARY_DIR}
    -DCPACK=${CMAKE_CPACK_COMMAND} -DGIT=${GIT_EXECUTABLE} -P ${CMAKE_CURRENT_SOURCE_DIR}/prepare.cmake)
  add_test(NAME package_${form} COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer ${work}/consumer
    --build-generator ${CMAKE_GENERATOR}
    --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_EXTENSIONS=OFF ${ARGN}
    --test-command consumer)
  set_tests_properties(package_${form}_prepare PROPERTIES
                       FIXTURES_SETUP ${form} LABELS package RESOURCE_LOCK build_tree)
  set_tests_properties(package_${form} PROPERTIES
                       FIXTURES_REQUIRED ${form} LABELS package ENVIRONMENT MAKEFLAGS=-j4)
  # These take the longest, so ctest must start them first.
  set_tests_properties(package_${form}_prepare package_${form} PROPERTIES COST 100)
endfunction()

set(here ${CMAKE_CURRENT_BINARY_DIR})
list(JOIN WINNOW_LAYERS "$<SEMICOLON>" layers)
winnow_add_package_test(moved -DCMAKE_PREFIX_PATH=${here}/moved/winnow "-DLAYERS=${layers}"
                        -DMPI_CXX_COMPILER=${MPI_CXX_COMPILER})
add_test(NAME package_other_kokkos COMMAND ${CMAKE_COMMAND} --fresh -G ${CMAKE_GENERATOR}
  -S ${CMAKE_CURRENT_SOURCE_DIR}/other_kokkos -B ${here}/other_kokkos
  -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_PREFIX_PATH=${here}/moved/winnow)
set_tests_properties(package_other_kokkos PROPERTIES FIXTURES_REQUIRED moved LABELS package
                     PASS_REGULAR_EXPRESSION "uses[ \n]+Kokkos[ \n]+1.2.3")
add_test(NAME package_readme COMMAND ${CMAKE_COMMAND} -DREADME=${PROJECT_SOURCE_DIR}/README.md
  -DWORK=${here}/readme -DPREFIX=${here}/moved/winnow -DGENERATOR=${CMAKE_GENERATOR}
  -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/readme.cmake)
set_tests_properties(package_readme PROPERTIES FIXTURES_REQUIRED moved LABELS package COST 100)
winnow_add_package_test(archive -DCMAKE_PREFIX_PATH=${here}/archive/winnow)
# cpack builds all that is out of date, and so may replace a program that another test is running.
set_tests_properties(package_archive_prepare PROPERTIES RUN_SERIAL ON COST 200)
winnow_add_package_test(subdirectory -DWINNOW_SOURCE_DIR=${PROJECT_SOURCE_DIR} -DKokkos_DIR=${Kokkos_DIR})
if(Git_FOUND)
  winnow_add_package_test(fetched -DWINNOW_GIT_URL=file://${here}/fetched/winnow
                          -DKokkos_DIR=${Kokkos_DIR} -DWINNOW_WITH_MPI=OFF)
endif()

# Never built: this gives clang-tidy the flags of the outside project's sources.
add_library(consumer_flags OBJECT EXCLUDE_FROM_ALL consumer/consumer.cpp consumer/same_calls.cpp)
target_link_libraries(consumer_flags PRIVATE Winnow::winnow)
foreach(layer IN LISTS WINNOW_LAYERS)
  target_sources(consumer_flags PRIVATE consumer/with_${layer}.cpp)
  target_link_libraries(consumer_flags PRIVATE Winnow::${layer})
endforeach()
