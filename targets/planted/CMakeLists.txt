include(Variant.cmake)
set(folder ${SORTFUZZ_TARGETS}/planted)
set(tensor ${PROJECT_SOURCE_DIR}/targets/tensor)

# The three founding bugs.
sortfuzz_add_variant(planted.empty-grid sort.cu ${folder} empty-grid)
sortfuzz_add_target(planted.zero-stride SOURCES zero-stride.c INCLUDES ${tensor} FOLDER ${folder} PLAIN)
sortfuzz_add_target(planted.empty-radix SOURCES empty-radix.c INCLUDES ${tensor} FOLDER ${folder})
sortfuzz_add_variant(planted.empty-radix.cuda sort.cu ${folder} empty-radix)

sortfuzz_add_target(planted.over-read SOURCES over-read.c FOLDER ${folder} SANITIZE)

# plant(NAME [CUDA_ONLY]) builds edits/NAME.edit as planted.NAME.cuda and planted.NAME.
function(plant name)
  sortfuzz_add_variant(planted.${name}.cuda sort.cu ${folder} ${name})
  if(NOT ARGN STREQUAL CUDA_ONLY)
    sortfuzz_add_variant(planted.${name} sort.c ${folder} ${name})
  endif()
endfunction()

plant(half-nan)
plant(negative-nan)
plant(short-index)
plant(float-index)
plant(float-divide)
plant(dense-rows)
plant(broadcast-rows)
plant(out-stride)
plant(pad-tie)
plant(tile-fit)
plant(full-chunk)
plant(empty-axis)
plant(scalar-modulo)
plant(grid-y CUDA_ONLY)
plant(shared-memory CUDA_ONLY)
plant(rank-limit)
plant(negate)
plant(bool-bit)
plant(top-bit)
plant(reverse-ties)
plant(signed-zero)
plant(subnormal)
plant(in-place)
plant(selector)
plant(scalar-axis)
plant(segment-gap)
plant(many-segments)

# Each of these needs a stress.
plant(read-after)
plant(read-before)
plant(read-scratch)
plant(align-scratch)
plant(no-scratch)
plant(wrong-stream CUDA_ONLY)
plant(host-wait CUDA_ONLY)
plant(global-state CUDA_ONLY)
sortfuzz_add_variant(planted.warp-barrier.cuda sort.cu ${folder} warp-barrier MARKS)
plant(early-read CUDA_ONLY)

# These need a huge case.
plant(int-offset)
sortfuzz_add_target(planted.float-count SOURCES float-count.c FOLDER ${folder})

# Bugs that take a look inside the kernels: marks, the divisor check, or one tool of compute-sanitizer.
sortfuzz_add_variant(planted.nested-keys sort.c ${folder} nested-keys)
sortfuzz_add_variant(planted.nested-keys.cuda sort.cu ${folder} nested-keys MARKS)
sortfuzz_add_variant(planted.zero-share.cuda sort.cu ${folder} zero-share MARKS)
plant(shared-over-read CUDA_ONLY)
sortfuzz_add_variant(planted.warp-race.cuda sort.cu ${folder} warp-race MARKS)
plant(stale-scratch CUDA_ONLY)
plant(split-barrier CUDA_ONLY)

# Two bugs in one target, which must come out as two findings.
sortfuzz_add_variant(planted.two-bugs sort.c ${folder} negate subnormal)
sortfuzz_add_variant(planted.two-faults sort.c ${folder} empty-axis scalar-modulo)
sortfuzz_add_variant(planted.layered sort.c ${folder} empty-axis pad-tie)

# In the example top-k.
foreach(bug bucket ragged padding nan-row zeros)
  sortfuzz_add_variant(planted.topk-${bug} topk.c ${folder} topk-${bug})
  sortfuzz_add_variant(planted.topk-${bug}.cuda topk.cu ${folder} topk-${bug})
endforeach()
sortfuzz_add_variant(planted.topk-race.cuda topk.cu ${folder} topk-race MARKS)
