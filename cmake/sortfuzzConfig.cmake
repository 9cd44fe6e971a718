# find_package(sortfuzz) gives the program sortfuzz::sortfuzz, the header sortfuzz::target, and
#
#   sortfuzz_add_target(NAME SOURCES file... [LIBRARIES lib...] [DEFINITIONS def...]
#                       [INCLUDES dir...] [SANITIZE] [MARKS] [TEST option...])
#
# which builds NAME.so with coverage. SANITIZE adds gcc's ASan and UBSan. TEST adds the test
# sortfuzz.NAME, which is `sortfuzz run` with those options and the project's crashes/. MARKS also
# builds a CUDA target with marks in its kernels.
include(${CMAKE_CURRENT_LIST_DIR}/Marks.cmake)
if(NOT TARGET sortfuzz::target)
  get_filename_component(sortfuzz_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(sortfuzz::target INTERFACE IMPORTED)
  set_target_properties(sortfuzz::target PROPERTIES
                        INTERFACE_INCLUDE_DIRECTORIES "${sortfuzz_PREFIX}/include")
  add_executable(sortfuzz::sortfuzz IMPORTED)
  set_target_properties(sortfuzz::sortfuzz PROPERTIES
                        IMPORTED_LOCATION "${sortfuzz_PREFIX}/bin/sortfuzz")
endif()

function(sortfuzz_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SANITIZE;MARKS" "" "SOURCES;LIBRARIES;DEFINITIONS;INCLUDES;TEST")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sortfuzz_add_target(${name}): the files must follow the word SOURCES")
  endif()
  add_library(${name} MODULE ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE sortfuzz::target ${arg_LIBRARIES})
  target_include_directories(${name} PRIVATE ${arg_INCLUDES})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  # One CUDA runtime for target and executor, so that the executor sees a launch error left unread.
  set_target_properties(${name} PROPERTIES PREFIX "" CUDA_RUNTIME_LIBRARY Shared)

  set(flags -g -fvisibility=hidden -fsanitize-coverage=trace-pc)
  if(arg_SANITIZE)
    # One at a time, since nvcc splits at commas.
    set(sanitizers -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
    list(APPEND flags ${sanitizers})
    target_link_options(${name} PRIVATE "$<HOST_LINK:${sanitizers}>")
    # gcc would link libasan first, and its qsort would keep a library's out. The executor has it.
    if(NOT "${CMAKE_C_COMPILER_ID}${CMAKE_CXX_COMPILER_ID}${CMAKE_CUDA_HOST_COMPILER}" MATCHES "[Cc]lang")
      target_link_options(${name} PRIVATE $<HOST_LINK:-static-libasan>)
    endif()
  endif()
  foreach(flag ${flags})
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>${flag})
  endforeach()

  if(arg_MARKS)
    get_filename_component(mark "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../sortfuzz/mark" ABSOLUTE)
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
    sortfuzz_add_marked(${name} ${name} "${mark}")
  endif()

  if(DEFINED arg_TEST OR "TEST" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    set(known "${CMAKE_CURRENT_SOURCE_DIR}/crashes" "${PROJECT_SOURCE_DIR}/crashes" "${CMAKE_SOURCE_DIR}/crashes")
    add_test(NAME sortfuzz.${name}
             COMMAND bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run-test" ${known} --
                     $<TARGET_FILE:sortfuzz::sortfuzz> $<TARGET_FILE:${name}>
                     --out "${CMAKE_CURRENT_BINARY_DIR}/sortfuzz-out/${name}" ${arg_TEST})
  endif()
endfunction()
