include(../cccl/Matrix.cmake)

sortfuzz_add_cccl_target(thrust.sort sort.cu
  DTYPES UINT8 INT32 INT64 FLOAT16 FLOAT32 VALUE_SIZES 4 PER_UNIT 5)
sortfuzz_add_cccl_target(thrust.host host.cu HOST
  DTYPES INT8 UINT8 INT16 INT32 UINT32 INT64 FLOAT32 FLOAT64 VALUE_SIZES 4 PER_UNIT 8)
