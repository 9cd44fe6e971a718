# The stand-in has the soname and the symbol version of the real runtime.
if(SORTFUZZ_NO_CUDA)
  return()
endif()
find_library(SORTFUZZ_ZSTD libzstd.a REQUIRED)
find_library(SORTFUZZ_LZ4 liblz4.a REQUIRED)
set(runtime libcudart.so.${CUDAToolkit_VERSION_MAJOR})
file(CONFIGURE OUTPUT exports CONTENT "${runtime} { global: cuda*; __cuda*; STAND_IN; local: *; };\n")

find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(stand-in MODULE ${sources})
target_include_directories(stand-in SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(stand-in PRIVATE ${SORTFUZZ_ZSTD} ${SORTFUZZ_LZ4} Threads::Threads)
target_link_options(stand-in PRIVATE LINKER:-soname=${runtime} LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports)
set_target_properties(stand-in PROPERTIES C_VISIBILITY_PRESET default)
sortfuzz_place(stand-in ${SORTFUZZ_LIB})
