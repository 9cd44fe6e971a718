# sortfuzz_add_target(NAME SOURCES file... [LIBRARIES lib...] [DEFINITIONS def...] [INCLUDES dir...]
#                     [SANITIZE] [PLAIN] [LATER] [MARKS [file...]] [FOLDER dir])
#
# Builds NAME.so with host-edge coverage. SANITIZE adds ASan and UBSan, and PLAIN also links it
# into a plain libFuzzer and a plain AFL++ binary. FOLDER is a path from the root of the tree; a
# bare `sortfuzz run` takes only the targets in the default one. MARKS also builds a CUDA target
# with marks in its kernels, from other files if it names some. The CMake target `core`, and a
# wheel, have only those in the default folder, less those that can be compiled LATER, on first use.
include(${CMAKE_CURRENT_LIST_DIR}/Marks.cmake)
set(SORTFUZZ_TARGETS ${SORTFUZZ_LIB}/targets)
add_custom_target(test-sorts)

function(sortfuzz_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SANITIZE;PLAIN;LATER" "FOLDER"
                        "SOURCES;LIBRARIES;DEFINITIONS;INCLUDES;MARKS")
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
    file(REMOVE ${stem}.so ${stem}.later)
    file(WRITE ${stem}.absent "${SORTFUZZ_NO_CUDA}")
    install(FILES ${stem}.absent DESTINATION ${arg_FOLDER})
    return()
  endif()
  file(REMOVE ${stem}.absent ${stem}.later)
  if(arg_LATER)
    file(WRITE ${stem}.later "")
    install(FILES ${stem}.later DESTINATION ${arg_FOLDER})
  endif()

  set(group)
  if(arg_FOLDER STREQUAL SORTFUZZ_TARGETS AND NOT arg_LATER)
    set(group core)
  elseif(SKBUILD)
    return()
  elseif(arg_FOLDER MATCHES "^${SORTFUZZ_TARGETS}/")
    set(group test-sorts)
  endif()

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
  if(group)
    add_dependencies(${group} ${name})
  endif()
  if((arg_MARKS OR MARKS IN_LIST arg_KEYWORDS_MISSING_VALUES) AND device STREQUAL cuda)
    sortfuzz_add_marked(${name} ${name}.objects ${PROJECT_BINARY_DIR}/${SORTFUZZ_LIB}/mark ${arg_MARKS})
    add_dependencies(${name}.marks mark)
    sortfuzz_place(${name}.marks ${arg_FOLDER})
  endif()
  if(arg_PLAIN AND NOT SKBUILD)
    sortfuzz_add_plain(${name} ${device})
  endif()
endfunction()
