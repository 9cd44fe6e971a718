include(../cccl/Matrix.cmake)

sortfuzz_add_cccl_target(cub.radix radix.cu PLAIN
  DTYPES ${SORTFUZZ_CCCL_DTYPES} VALUE_SIZES 4 PER_UNIT 7)
sortfuzz_add_cccl_target(cub.merge merge.cu
  DTYPES ${SORTFUZZ_CCCL_DTYPES} VALUE_SIZES 4 PER_UNIT 13)
sortfuzz_add_cccl_target(cub.segmented-radix segmented_radix.cu
  DTYPES UINT8 INT32 INT64 FLOAT16 FLOAT32 VALUE_SIZES 4 PER_UNIT 5)
# A dtype costs six times as much here as in the radix sorts. These four span the key sizes.
sortfuzz_add_cccl_target(cub.segmented segmented.cu
  DTYPES UINT8 FLOAT16 FLOAT32 INT64 VALUE_SIZES 4 PER_UNIT 2)

# Where the CCCL is too old for this one, --cccl can still name a newer.
if(TARGET sortfuzz_cccl)
  get_target_property(folders sortfuzz_cccl INTERFACE_INCLUDE_DIRECTORIES)
endif()
set(header cub/device/device_topk.cuh)
file(WRITE ${PROJECT_BINARY_DIR}/share/sortfuzz/cccl/needs/cub.topk ${header})
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/sortfuzz/cccl/needs DESTINATION share/sortfuzz/cccl)
find_file(topk_header ${header} PATHS ${folders} ${CUDAToolkit_INCLUDE_DIRS}
          PATH_SUFFIXES cccl NO_DEFAULT_PATH NO_CACHE)
set(dtypes UINT8 INT32 INT64 FLOAT16 FLOAT32)
if(topk_header)
  sortfuzz_add_cccl_target(cub.topk topk.cu DTYPES ${dtypes} VALUE_SIZES 4 PER_UNIT 5)
else()
  sortfuzz_ship_cccl_target(cub.topk topk.cu "${dtypes}" 4 CCCL_DISABLE_NVTX)
endif()

# The rest are built on request. Each takes under two minutes.
set(few UINT8 INT64 FLOAT32)
sortfuzz_add_extra_target(cub.block-radix block_radix.cu DTYPES ${few})
sortfuzz_add_extra_target(cub.block-merge block_merge.cu DTYPES ${few})
sortfuzz_add_extra_target(cub.warp-merge warp_merge.cu DTYPES ${few})
sortfuzz_add_extra_target(cub.radix.decomposer radix_decomposer.cu DTYPES UINT16 INT64 FLOAT32)
foreach(bytes 1 2 16)
  sortfuzz_add_extra_target(cub.radix.values-${bytes} radix_values.cu DTYPES ${few}
                            DEFINITIONS VALUE_BYTES=${bytes})
endforeach()
# In the default targets, only a radix sort of 4-byte keys has a 32-bit count.
sortfuzz_add_extra_target(cub.radix.offsets-32 radix.cu DTYPES UINT8 INT64 DEFINITIONS COUNT_TYPE=uint32_t)
sortfuzz_add_extra_target(cub.radix.offsets-64 radix.cu DTYPES FLOAT32 DEFINITIONS COUNT_TYPE=uint64_t)
sortfuzz_add_extra_target(cub.merge.offsets-32 merge.cu DTYPES ${few} DEFINITIONS COUNT_TYPE=int32_t)
# Volta's and Turing's tunings, and Ampere's. The merge sort has only one for all of these.
sortfuzz_add_extra_target(cub.radix.compute-75 radix.cu DTYPES ${few} PTX 75)
sortfuzz_add_extra_target(cub.radix.compute-80 radix.cu DTYPES ${few} PTX 80)
sortfuzz_add_extra_target(cub.segmented.compute-80 segmented.cu DTYPES FLOAT32 PTX 80)
sortfuzz_check_extra_targets()
