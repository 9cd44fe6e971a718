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
