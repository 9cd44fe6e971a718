add_library(sortfuzz_reference STATIC check.c rules.c sort.c)
target_link_libraries(sortfuzz_reference PUBLIC sortfuzz_case)
