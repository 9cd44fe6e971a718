sortfuzz_add_target(tensor.cuda SOURCES sort.cu MARKS)
sortfuzz_add_target(tensor.cpu SOURCES sort.c)
