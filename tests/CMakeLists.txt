find_library(SORTFUZZ_CMOCKA cmocka REQUIRED)
add_library(sortfuzz_testing STATIC support.c)
target_link_libraries(sortfuzz_testing PUBLIC sortfuzz_report ${SORTFUZZ_CMOCKA})

function(sortfuzz_test name program)
  add_test(NAME ${name} COMMAND ${program} ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS unit/*.c system/*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  sortfuzz_program(test-${name} tests ${source} USES sortfuzz_testing)
  if(NOT name STREQUAL planted)
    sortfuzz_test(${name} test-${name})
  endif()
endforeach()
sortfuzz_test(pytorch-1.13 test-python torch)
foreach(part slurm actionlint oss-fuzz package)
  sortfuzz_test(${part} test-recipes ${part})
endforeach()
sortfuzz_test(report-schemas test-report schemas)
sortfuzz_test(report-browser test-report browser)
sortfuzz_test(cuda-reproducers test-gpu compile)
# It compares the machine's shared memory before and after.
set_tests_properties(survival PROPERTIES RUN_SERIAL ON)

file(GLOB cases CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/targets/planted/cases/*.json)
foreach(case ${cases})
  get_filename_component(bug ${case} NAME_WE)
  if(TARGET planted.${bug} AND NOT bug MATCHES "^(empty-grid|over-read)$")
    sortfuzz_test(planted.${bug} test-planted ${bug})
  endif()
endforeach()

foreach(name none hangs exits asserts segfaults floods leaks scribbles flaky once races errs
             overruns_scratch changes_input copies_too_much wrong_shape refuses dies_loading)
  string(TOUPPER ${name} misdeed)
  sortfuzz_add_target(${name} SOURCES targets/unruly.c DEFINITIONS MISDEED=${misdeed} FOLDER tests/targets)
endforeach()
sortfuzz_add_target(markup SOURCES targets/markup.c FOLDER tests/targets)
sortfuzz_add_target(throws SOURCES targets/throws.cpp FOLDER tests/targets)
sortfuzz_add_target(lines SOURCES targets/lines.c FOLDER tests/targets)
if(NOT SORTFUZZ_NO_CUDA)
  foreach(name wild_write spins scratch_overrun)
    string(TOUPPER ${name} fault)
    sortfuzz_add_target(${name} SOURCES targets/faulty.cu DEFINITIONS FAULT=${fault} FOLDER tests/targets)
  endforeach()
  sortfuzz_add_target(host_slips SOURCES targets/host_slips.cu FOLDER tests/targets)
endif()

# The parsers are fuzzed with clang's own instrumentation, so this one program is built apart.
if(SORTFUZZ_LIBFUZZER)
  set(harness ${PROJECT_SOURCE_DIR}/harness)
  file(GLOB parsers ${harness}/base/*.c ${harness}/case/*.c ${PROJECT_SOURCE_DIR}/reference/*.c)
  list(APPEND parsers ${harness}/finding/finding.c ${harness}/finding/record.c
       ${harness}/executor/verdict.c ${CMAKE_CURRENT_SOURCE_DIR}/fuzz_parsers.c)
  add_custom_command(
    OUTPUT fuzz-parsers
    COMMAND ${SORTFUZZ_CLANG} -std=c11 -O1 -g -D_GNU_SOURCE -DXXH_INLINE_ALL -fsanitize=fuzzer
            ${SORTFUZZ_SANITIZERS} -I${PROJECT_SOURCE_DIR} -I${harness}/include ${parsers}
            ${SORTFUZZ_JSON_C} -o fuzz-parsers
    DEPENDS ${parsers} sortfuzz_finding)
  add_custom_target(parser-fuzzer ALL DEPENDS fuzz-parsers)
  # The same source under the project's own warnings.
  add_library(fuzz_parsers OBJECT fuzz_parsers.c)
  target_link_libraries(fuzz_parsers PRIVATE sortfuzz_finding)
  # ASan cannot start under the widest address randomisation, which a container may not let us stop.
  sortfuzz_test(fuzz-parsers bash -c "found=$(mktemp -d) && trap 'rm -r $found' EXIT &&
    $(setarch -R echo setarch -R 2>/dev/null) ${CMAKE_CURRENT_BINARY_DIR}/fuzz-parsers -seed=1 -runs=200000 -max_len=4096 -verbosity=0 -artifact_prefix=${CMAKE_CURRENT_BINARY_DIR}/ $found tests/golden corpus")
  include(FuzzMarks.cmake)
  include(FuzzSummary.cmake)
  include(FuzzCubin.cmake)
endif()
