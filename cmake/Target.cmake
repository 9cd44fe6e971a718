# sortfuzz_add_target(NAME SOURCES file... [LIBRARIES lib...] [DEFINITIONS def...] [INCLUDES dir...]
#                     [SANITIZE] [PLAIN] [MARKS] [FOLDER dir])
#
# Builds NAME.so with host-edge coverage. SANITIZE adds ASan and UBSan, and PLAIN also links it
# into a plain libFuzzer and a plain AFL++ binary. FOLDER is a path from the root of the tree; a
# bare `sortfuzz run` takes only the targets in the default one. MARKS also builds a CUDA target
# with marks in its kernels.
include(${CMAKE_CURRENT_LIST_DIR}/Marks.cmake)
set(SORTFUZZ_TARGETS ${SORTFUZZ_LIB}/targets)

function(sortfuzz_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SANITIZE;PLAIN;MARKS" "FOLDER"
                        "SOURCES;LIBRARIES;DEFINITIONS;INCLUDES")
  if(NOT arg_FOLDER)
    set(arg_FOLDER ${SORTFUZZ_TARGETS})
  endif()
  set(device host)
  if(arg_SOURCES MATCHES "\\.cu(;|$)")
    set(device cuda)
  endif()

  # A target that cannot be built leaves the reason in its place, for `sortfuzz targets`.
  set(stem ${PROJECT_BINARY_DIR}/${arg_FOLDER}/${name})
  if(device STREQUAL cuda AND SORTFUZZ_NO_CUDA)
    file(REMOVE ${stem}.so)
    file(WRITE ${stem}.absent "${SORTFUZZ_NO_CUDA}")
    install(FILES ${stem}.absent DESTINATION ${arg_FOLDER})
    return()
  endif()
  file(REMOVE ${stem}.absent)

  set(flags -fsanitize-coverage=trace-pc)
  add_library(${name}.objects OBJECT ${arg_SOURCES})
  target_include_directories(${name}.objects PRIVATE ${arg_INCLUDES}
                             ${PROJECT_SOURCE_DIR}/harness/include)
  target_compile_definitions(${name}.objects PRIVATE ${arg_DEFINITIONS})
  target_compile_options(${name}.objects PRIVATE
                         $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=${flags},${flags}>)
  target_link_libraries(${name}.objects PUBLIC ${arg_LIBRARIES})
  if(arg_SANITIZE)
    target_compile_options(${name}.objects PRIVATE ${SORTFUZZ_SANITIZERS})
    target_link_options(${name}.objects PUBLIC ${SORTFUZZ_SANITIZERS})
  endif()

  add_library(${name} MODULE)
  target_link_libraries(${name} PRIVATE ${name}.objects)
  sortfuzz_place(${name} ${arg_FOLDER})
  if(arg_MARKS AND device STREQUAL cuda)
    sortfuzz_add_marked(${name} ${name}.objects ${PROJECT_BINARY_DIR}/${SORTFUZZ_LIB}/mark)
    add_dependencies(${name}.marks mark)
    sortfuzz_place(${name}.marks ${arg_FOLDER})
  endif()
  if(arg_PLAIN)
    sortfuzz_add_plain(${name} ${device})
  endif()
endfunction()
