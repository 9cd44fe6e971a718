# Fuzzes the stand-in runtime's reader of device code, starting from that of a real target.
if(SORTFUZZ_NO_CUDA)
  return()
endif()
set(readers ${PROJECT_SOURCE_DIR}/targets/dryrun/cubin.c ${PROJECT_SOURCE_DIR}/targets/dryrun/fatbin.c
            ${CMAKE_CURRENT_SOURCE_DIR}/fuzz_cubin.c)
add_custom_command(
  OUTPUT fuzz-cubin
  COMMAND ${CMAKE_OBJCOPY} -O binary -j .nv_fatbin $<TARGET_FILE:host_slips> sample.fatbin
  COMMAND ${SORTFUZZ_CLANG} -std=c11 -O1 -g -fsanitize=fuzzer ${SORTFUZZ_SANITIZERS}
          -I${PROJECT_SOURCE_DIR} ${readers} ${SORTFUZZ_ZSTD} ${SORTFUZZ_LZ4} -o fuzz-cubin
  DEPENDS ${readers} host_slips)
add_custom_target(cubin-fuzzer ALL DEPENDS fuzz-cubin)
add_library(fuzz_cubin OBJECT fuzz_cubin.c)
target_include_directories(fuzz_cubin PRIVATE ${PROJECT_SOURCE_DIR})
sortfuzz_test(fuzz-cubin bash -c "cd '${CMAKE_CURRENT_BINARY_DIR}' &&
  $(setarch -R echo setarch -R 2>/dev/null) ./fuzz-cubin -seed=1 -runs=3000 -len_control=0 -max_len=300 -verbosity=0")
