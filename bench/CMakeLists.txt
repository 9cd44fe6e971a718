sortfuzz_program(streams ${SORTFUZZ_LIB} streams.c USES sortfuzz_engine sortfuzz_loader)
sortfuzz_program(dry-cases tests dry_cases.c USES sortfuzz_finding)

add_library(no-coverage MODULE baseline/no_coverage.c)
sortfuzz_place(no-coverage ${SORTFUZZ_LIB})

if(NOT SORTFUZZ_NO_CUDA)
  sortfuzz_program(bare-copy ${SORTFUZZ_LIB} bare_copy.c USES sortfuzz_base CUDA::cudart)
endif()
