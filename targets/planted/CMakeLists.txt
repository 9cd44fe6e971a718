include(Variant.cmake)
set(folder ${SORTFUZZ_TARGETS}/planted)
set(tensor ${PROJECT_SOURCE_DIR}/targets/tensor)

# The three founding bugs.
sortfuzz_add_variant(planted.empty-grid sort.cu ${folder} empty-grid)
sortfuzz_add_target(planted.zero-stride SOURCES zero-stride.c INCLUDES ${tensor} FOLDER ${folder} PLAIN)
sortfuzz_add_target(planted.empty-radix SOURCES empty-radix.c INCLUDES ${tensor} FOLDER ${folder})

sortfuzz_add_target(planted.over-read SOURCES over-read.c FOLDER ${folder} SANITIZE)
