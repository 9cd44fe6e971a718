# sortfuzz_add_variant(NAME SOURCE FOLDER EDIT... [MARKS])
#
# Builds the target NAME from a copy of an example with the edits applied, so that the example
# itself carries no hook for a planted bug. SOURCE is sort.c or sort.cu of targets/tensor, or topk.c
# or topk.cu of targets/topk. apply.cmake describes edits.
include_guard(GLOBAL)

function(sortfuzz_add_variant name source folder)
  set(example ${PROJECT_SOURCE_DIR}/targets/tensor)
  if(source MATCHES "^topk")
    set(example ${PROJECT_SOURCE_DIR}/targets/topk)
  endif()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/apply.cmake)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(GLOB files RELATIVE ${example} ${example}/*.h ${example}/*.c ${example}/*.cu)
  list(TRANSFORM files PREPEND ${example}/ OUTPUT_VARIABLE originals)
  list(TRANSFORM files PREPEND ${copy}/ OUTPUT_VARIABLE copies)
  if(MARKS IN_LIST ARGN)
    set(marks MARKS)
    list(REMOVE_ITEM ARGN MARKS)
  endif()
  list(TRANSFORM ARGN REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/edits/\\0.edit" OUTPUT_VARIABLE edits)
  add_custom_command(
    OUTPUT ${copies}
    COMMAND ${CMAKE_COMMAND} -DFROM=${example} -DTO=${copy} "-DFILES=${files}" "-DEDITS=${edits}"
            -P ${script}
    DEPENDS ${originals} ${edits} ${script}
    COMMENT "Editing the example into ${name}"
    VERBATIM)
  sortfuzz_add_target(${name} SOURCES ${copy}/${source} FOLDER ${folder} ${marks})
endfunction()
