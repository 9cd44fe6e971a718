# The stock engines, as libraries that bring a main(). All our code is compiled by one compiler and
# is not instrumented; only their archives come from clang and AFL++.
find_program(SORTFUZZ_CLANG clang)
if(SORTFUZZ_CLANG)
  execute_process(COMMAND ${SORTFUZZ_CLANG} -print-resource-dir OUTPUT_VARIABLE resources
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_library(SORTFUZZ_LIBFUZZER NAMES clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR} clang_rt.fuzzer
             HINTS ${resources}/lib/linux ${resources}/lib/${CMAKE_SYSTEM_PROCESSOR}-pc-linux-gnu)
find_library(SORTFUZZ_AFL_DRIVER AFLDriver PATH_SUFFIXES afl)
find_file(SORTFUZZ_AFL_RUNTIME afl-compiler-rt.o PATHS /usr/local/lib /usr/lib PATH_SUFFIXES afl)

set(SORTFUZZ_ENGINES)
if(SORTFUZZ_LIBFUZZER)
  list(APPEND SORTFUZZ_ENGINES libfuzzer)
  set(SORTFUZZ_libfuzzer_LINK ${SORTFUZZ_LIBFUZZER} stdc++)
else()
  message(WARNING "libFuzzer was not found (packages clang and libclang-rt-dev), so it is left out")
endif()
if(SORTFUZZ_AFL_DRIVER AND SORTFUZZ_AFL_RUNTIME)
  list(APPEND SORTFUZZ_ENGINES afl)
  set(SORTFUZZ_afl_LINK ${SORTFUZZ_AFL_DRIVER} ${SORTFUZZ_AFL_RUNTIME})
else()
  message(WARNING "AFL++ was not found (package afl++), so it is left out")
endif()

# Links a target's objects into one binary for each engine, with no executor between.
function(sortfuzz_add_plain name device)
  foreach(engine ${SORTFUZZ_ENGINES})
    set(program ${name}-${engine})
    add_executable(${program} $<TARGET_OBJECTS:sortfuzz_plain_${device}> $<TARGET_OBJECTS:sortfuzz_${engine}>)
    target_link_libraries(${program} PRIVATE ${name}.objects sortfuzz_plain_${device} ${SORTFUZZ_${engine}_LINK})
    target_link_options(${program} PRIVATE LINKER:--wrap=__sanitizer_cov_trace_pc)
    sortfuzz_place(${program} ${SORTFUZZ_LIB}/plain)
  endforeach()
endfunction()
