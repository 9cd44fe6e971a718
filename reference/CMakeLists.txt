file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sortfuzz_reference STATIC ${sources})
# Hoists the tests of dtype and op out of the loops over keys.
target_compile_options(sortfuzz_reference PRIVATE -O3)
target_link_libraries(sortfuzz_reference PUBLIC sortfuzz_case)
