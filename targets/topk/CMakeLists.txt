sortfuzz_add_target(topk.cuda SOURCES topk.cu MARKS)
sortfuzz_add_target(topk.cpu SOURCES topk.c)
