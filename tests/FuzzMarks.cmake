# The readers of PTX, tables of marks, diffs and the sanitizer's log, under clang's instrumentation.
set(fuzzed marks/divisors marks/pass marks/ptx marks/table report/diff report/kernel_lines
           finding/sanitizer_report)
list(TRANSFORM fuzzed REPLACE ".+" "${PROJECT_SOURCE_DIR}/harness/\\0.c")
list(APPEND fuzzed ${CMAKE_CURRENT_SOURCE_DIR}/fuzz_marks.c)
add_custom_command(
  OUTPUT fuzz-marks
  COMMAND ${SORTFUZZ_CLANG} -std=c11 -g -D_GNU_SOURCE -fsanitize=fuzzer ${SORTFUZZ_SANITIZERS}
          -I${PROJECT_SOURCE_DIR} ${fuzzed} $<TARGET_FILE:sortfuzz_base> ${SORTFUZZ_JSON_C} -o fuzz-marks
  DEPENDS ${fuzzed} sortfuzz_base)
add_custom_target(marks-fuzzer ALL DEPENDS fuzz-marks)
add_library(fuzz_marks OBJECT fuzz_marks.c)
target_link_libraries(fuzz_marks PRIVATE sortfuzz_report)
sortfuzz_test(fuzz-marks bash -c "found=$(mktemp -d) && trap 'rm -r $found' EXIT &&
  $(setarch -R echo setarch -R 2>/dev/null) ${CMAKE_CURRENT_BINARY_DIR}/fuzz-marks -seed=1 -runs=5000 -verbosity=0 -artifact_prefix=${CMAKE_CURRENT_BINARY_DIR}/ $found tests/samples")
