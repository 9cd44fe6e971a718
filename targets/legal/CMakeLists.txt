# Odd but legal sorts. Each is the tensor sort with edits/NAME.edit applied.
include(../planted/Variant.cmake)
set(folder ${SORTFUZZ_TARGETS}/legal)

sortfuzz_add_variant(legal.reversed-ties sort.c ${folder} reversed-ties)
sortfuzz_add_variant(legal.shuffled-ties sort.c ${folder} shuffled-ties)
sortfuzz_add_variant(legal.nan-last sort.c ${folder} nan-last)
sortfuzz_add_variant(legal.nan-by-bits sort.c ${folder} nan-by-bits)
sortfuzz_add_variant(legal.rewritten-nan sort.c ${folder} rewritten-nan)
sortfuzz_add_variant(legal.rewritten-zero sort.c ${folder} rewritten-zero)
sortfuzz_add_variant(legal.negative-zero sort.c ${folder} negative-zero)
sortfuzz_add_variant(legal.zero-bits sort.c ${folder} zero-bits)
sortfuzz_add_variant(legal.other-half sort.c ${folder} other-half)
sortfuzz_add_variant(legal.serial sort.c ${folder} serial)
