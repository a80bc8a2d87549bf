# Builds a library from a Debian or Ubuntu source package, inside the build tree. apt runs with
# state of its own, so this needs no root and changes nothing on the machine.
set(WINNOW_EMBEDDED_DIR ${PROJECT_BINARY_DIR}/embedded)

function(winnow_explain_missing_packages reason)
  message(FATAL_ERROR
    "Winnow found no installed ${name}, and cannot fetch one: ${reason}\n"
    "Install Kokkos 3.4 or later, built as C++20, and list it in CMAKE_PREFIX_PATH. The tests also "
    "need Catch2 3, the benchmark needs Google Benchmark, and one example needs Kokkos Kernels.")
endfunction()

# The deb-src lines for this release and its backports, on the mirrors that the machine uses.
function(winnow_apt_sources apt_get result)
  cmake_host_system_information(RESULT release QUERY DISTRIB_VERSION_CODENAME)
  execute_process(
    COMMAND ${apt_get} indextargets --no-release-info --format "$(REPO_URI) $(RELEASE) $(COMPONENT)"
    OUTPUT_VARIABLE targets ERROR_QUIET)
  string(REPLACE "\n" ";" targets "${targets}")
  list(FILTER targets INCLUDE REGEX " ${release} (main|universe)$")
  list(REMOVE_DUPLICATES targets)
  list(TRANSFORM targets REPLACE "^([^ ]+) [^ ]+ (.*)$"
       "deb-src \\1 ${release} \\2\ndeb-src \\1 ${release}-backports \\2\n")
  string(JOIN "" sources ${targets})
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# Sets `result` to the upstream archive of a source package.
function(winnow_download_source_package package result)
  set(state ${WINNOW_EMBEDDED_DIR}/apt)
  set(done ${state}/${package}.downloaded)
  if(NOT EXISTS ${done})
    find_program(WINNOW_APT_GET apt-get)
    if(NOT WINNOW_APT_GET)
      winnow_explain_missing_packages("this system has no apt-get.")
    endif()
    message(STATUS "Downloading the source package ${package}")
    winnow_apt_sources(${WINNOW_APT_GET} sources)
    file(MAKE_DIRECTORY ${state}/lists/partial ${state}/cache ${state}/sources.list.d)
    file(WRITE ${state}/sources.list "${sources}")
    # Clearing the hooks keeps apt from running the machine's post-update commands.
    file(WRITE ${state}/apt.conf "#clear APT::Update;\n")
    set(apt ${WINNOW_APT_GET} -c ${state}/apt.conf -o Dir::State::Lists=${state}/lists
        -o Dir::Cache=${state}/cache -o Dir::Etc::SourceList=${state}/sources.list
        -o Dir::Etc::SourceParts=${state}/sources.list.d)
    # A mirror without sources or backports fails the update, though another may serve the package.
    execute_process(COMMAND ${apt} update OUTPUT_QUIET ERROR_VARIABLE update_errors)
    execute_process(COMMAND ${apt} source --download-only ${package} WORKING_DIRECTORY ${state}
                    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE errors)
    if(failed)
      winnow_explain_missing_packages("apt-get source ${package} failed.\n${update_errors}${errors}")
    endif()
    file(TOUCH ${done})
  endif()
  file(GLOB archive ${state}/${package}_*.orig.tar.*z ${state}/${package}_*.orig.tar.bz2)
  set(${result} ${archive} PARENT_SCOPE)
endfunction()

# Installs the CMake project in FOLDER of the source package FROM into WINNOW_EMBEDDED_DIR/<name>.
function(winnow_build_source_package name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FROM;FOLDER" OPTIONS)
  set(prefix ${WINNOW_EMBEDDED_DIR}/${name})
  set(work ${prefix}-build)
  if(EXISTS ${prefix}.installed)
    return()
  endif()
  winnow_download_source_package(${arg_FROM} archive)

  message(STATUS "Building ${name} from the source package ${arg_FROM}")
  file(REMOVE_RECURSE ${work} ${prefix})
  if(NOT arg_FOLDER STREQUAL ".")
    set(only PATTERNS "*/${arg_FOLDER}/*")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${work}/source ${only})
  file(GLOB top ${work}/source/*)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  set(configure -S ${top}/${arg_FOLDER} -B ${work}/binary -G ${CMAKE_GENERATOR}
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_STANDARD=20
      -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON
      -DCMAKE_INSTALL_PREFIX=${prefix} -DCMAKE_INSTALL_LIBDIR=lib ${arg_OPTIONS})
  set(install --build ${work}/binary --config Release --target install --parallel ${cores})
  foreach(step configure install)
    execute_process(COMMAND ${CMAKE_COMMAND} ${${step}} RESULT_VARIABLE failed
                    OUTPUT_FILE ${work}/${step}.log ERROR_FILE ${work}/${step}.log)
    if(failed)
      message(FATAL_ERROR "Could not ${step} ${name}; see ${work}/${step}.log")
    endif()
  endforeach()
  file(REMOVE_RECURSE ${work})
  file(TOUCH ${prefix}.installed)
endfunction()
