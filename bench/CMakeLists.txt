sortfuzz_program(streams ${SORTFUZZ_LIB} streams.c USES sortfuzz_engine sortfuzz_loader)

add_library(no-coverage MODULE baseline/no_coverage.c)
sortfuzz_place(no-coverage ${SORTFUZZ_LIB})
