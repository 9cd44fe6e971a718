# The pass and its table, and the program that puts them between nvcc's steps.
add_library(sortfuzz_marks STATIC delays.c diff.c divisors.c goal.c host.c kernel_lines.c pass.c ptx.c table.c)
target_link_libraries(sortfuzz_marks PUBLIC sortfuzz_base)
add_executable(mark mark.c)
target_link_libraries(mark PRIVATE sortfuzz_marks)
sortfuzz_place(mark ${SORTFUZZ_LIB})
