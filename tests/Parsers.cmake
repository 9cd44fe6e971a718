# Fuzzes our own parsers. They take clang's instrumentation, so these programs are built apart.
#
# sortfuzz_fuzz(NAME RUNS n SOURCES file... [LINK library...] [OPTIONS word...]) builds fuzz_NAME.c with
# SOURCES, which are from the root. OPTIONS are libFuzzer's, with its starting folders last.
function(sortfuzz_fuzz name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "RUNS" "SOURCES;LINK;OPTIONS")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB sources ${arg_SOURCES} fuzz_${name}.c)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/fuzz-${name})
  add_custom_command(
    OUTPUT ${program}
    COMMAND ${SORTFUZZ_CLANG} -std=c11 -g -D_GNU_SOURCE -DXXH_INLINE_ALL -DSORTFUZZ_VERSION=\\\"0\\\"
            -fsanitize=fuzzer ${SORTFUZZ_SANITIZERS} -I${PROJECT_SOURCE_DIR}
            -I${PROJECT_SOURCE_DIR}/harness/include ${sources} ${arg_LINK} -o ${program}
    DEPENDS ${sources} sortfuzz_report)
  add_custom_target(${name}-fuzzer ALL DEPENDS ${program})
  # The same source under the project's own warnings.
  add_library(fuzz_${name} OBJECT fuzz_${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE sortfuzz_report)
  # ASan cannot start under the widest address randomisation, which a container may not let us stop.
  list(JOIN arg_OPTIONS " " options)
  sortfuzz_test(fuzz-${name} bash -c "found=$(mktemp -d) && trap 'rm -r $found' EXIT &&
    $(setarch -R echo setarch -R 2>/dev/null) '${program}' -seed=1 -runs=${arg_RUNS} -verbosity=0 \
    -artifact_prefix='${CMAKE_CURRENT_BINARY_DIR}/' $found ${options}")
endfunction()

set(parts report repro compare fuzz finding runner engine executor reduce generate marks reference case code base)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:sortfuzz_\\0>")
list(APPEND parts ${SORTFUZZ_MXML} ${SORTFUZZ_JSON_C})

sortfuzz_fuzz(parsers RUNS 30000 LINK -O1 ${parts} OPTIONS -max_len=4096 tests/golden corpus tests/samples/npy
              SOURCES harness/base/*.c harness/case/*.c reference/*.c harness/finding/finding.c
                      harness/finding/record.c)

set(readers marks/delays marks/divisors marks/goal marks/host marks/pass marks/ptx marks/table marks/diff marks/kernel_lines
            runner/sanitizer_report)
list(TRANSFORM readers REPLACE ".+" "harness/\\0.c")
sortfuzz_fuzz(marks RUNS 5000 SOURCES ${readers} LINK ${parts} OPTIONS tests/samples)

set(writers figure_coverage figure_map junit markup merge merge_findings overview page phrases runs sarif tried_map)
list(TRANSFORM writers REPLACE ".+" "harness/report/\\0.c")
sortfuzz_fuzz(summary RUNS 3000 SOURCES ${writers} LINK ${parts} OPTIONS tests/summaries)

# The stand-in runtime's reader of device code, starting from that of a real target.
if(NOT SORTFUZZ_NO_CUDA)
  sortfuzz_fuzz(cubin RUNS 3000 SOURCES dryrun/cubin.c dryrun/fatbin.c
                LINK ${SORTFUZZ_ZSTD} ${SORTFUZZ_LZ4} OPTIONS -len_control=0 -max_len=300)
  add_custom_command(TARGET host_slips POST_BUILD
                     COMMAND ${CMAKE_OBJCOPY} -O binary -j .nv_fatbin $<TARGET_FILE:host_slips> sample.fatbin)
  add_dependencies(cubin-fuzzer host_slips)
  set_tests_properties(fuzz-cubin PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
