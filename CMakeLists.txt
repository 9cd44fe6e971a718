cmake_minimum_required(VERSION 3.22)
project(sortfuzz VERSION 0.1.0 LANGUAGES C CXX)

option(SORTFUZZ_CUDA "Build the CUDA targets where there is a CUDA toolkit" ON)
option(SORTFUZZ_WIDE "Build every dtype of every CUDA target, for several GPU architectures" OFF)
option(SORTFUZZ_WERROR "Treat warnings as errors" ON)
set(SORTFUZZ_CCCL "" CACHE PATH "A CCCL checkout or include folder to fuzz in place of the toolkit's")

include(cmake/Compilers.cmake)
include(cmake/Cuda.cmake)
include(cmake/Engines.cmake)
include(cmake/Target.cmake)

add_subdirectory(reference)
add_subdirectory(harness)
add_subdirectory(targets)
add_subdirectory(bench)

file(GLOB corpus CONFIGURE_DEPENDS corpus/*)
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/share/sortfuzz/corpus)
file(COPY corpus DESTINATION ${PROJECT_BINARY_DIR}/share/sortfuzz)
install(DIRECTORY corpus DESTINATION share/sortfuzz)
install(DIRECTORY harness/include/ DESTINATION include)
