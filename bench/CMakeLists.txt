sortfuzz_program(streams ${SORTFUZZ_LIB} streams.c USES sortfuzz_engine sortfuzz_loader)
sortfuzz_program(dry-cases tests dry_cases.c USES sortfuzz_finding)

add_library(no-coverage MODULE baseline/no_coverage.c)
sortfuzz_place(no-coverage ${SORTFUZZ_LIB})
