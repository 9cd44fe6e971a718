sortfuzz_add_target(cpu.qsort SOURCES qsort.c PLAIN)
sortfuzz_add_target(cpu.std SOURCES std.cpp)
sortfuzz_add_target(cpu.std-asan SOURCES std.cpp SANITIZE)
