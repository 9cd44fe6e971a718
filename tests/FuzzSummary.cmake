# The reader of summaries and the writers of reports, under clang's own instrumentation.
set(report ${PROJECT_SOURCE_DIR}/harness/report)
set(fuzzed digest figure_coverage figure_map junit markup merge merge_findings page phrases runs sarif census)
list(TRANSFORM fuzzed REPLACE ".+" "${report}/\\0.c")
list(APPEND fuzzed ${CMAKE_CURRENT_SOURCE_DIR}/fuzz_summary.c)
set(parts report finding engine executor reference case base)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:sortfuzz_\\0>")
add_custom_command(
  OUTPUT fuzz-summary
  COMMAND ${SORTFUZZ_CLANG} -std=c11 -g -D_GNU_SOURCE -DSORTFUZZ_VERSION=\\\"0\\\" -fsanitize=fuzzer
          ${SORTFUZZ_SANITIZERS} -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/harness/include ${fuzzed}
          ${parts} ${SORTFUZZ_MXML} ${SORTFUZZ_JSON_C} -o fuzz-summary
  DEPENDS ${fuzzed} sortfuzz_report)
add_custom_target(summary-fuzzer ALL DEPENDS fuzz-summary)
add_library(fuzz_summary OBJECT fuzz_summary.c)
target_link_libraries(fuzz_summary PRIVATE sortfuzz_report)
sortfuzz_test(fuzz-summary bash -c "found=$(mktemp -d) && trap 'rm -r $found' EXIT &&
  $(setarch -R echo setarch -R 2>/dev/null) ${CMAKE_CURRENT_BINARY_DIR}/fuzz-summary -seed=1 -runs=3000 -verbosity=0 -artifact_prefix=${CMAKE_CURRENT_BINARY_DIR}/ $found tests/summaries")
