add_library(sortfuzz_reference STATIC block.c check.c evidence.c leeway.c passes.c rules.c selection.c
                                      sort.c ties.c trial.c)
# Hoists the tests of dtype and op out of the loops over keys.
target_compile_options(sortfuzz_reference PRIVATE -O3)
target_link_libraries(sortfuzz_reference PUBLIC sortfuzz_case)
