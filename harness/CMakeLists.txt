# Each library links only those before it, in the order that ci/check-includes lists.

# A library of the C files in one folder, BUT those that belong to a program or module of their own.
function(sortfuzz_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BUT;USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${name}/*.c)
  list(REMOVE_ITEM sources "" ${arg_BUT})
  list(TRANSFORM sources PREPEND ${name}/)
  add_library(sortfuzz_${name} STATIC ${sources})
  target_link_libraries(sortfuzz_${name} PUBLIC ${arg_USES})
endfunction()

sortfuzz_part(base USES ${SORTFUZZ_JSON_C} m Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(sortfuzz_base PUBLIC ${PROJECT_SOURCE_DIR} include ${SORTFUZZ_XXHASH})
target_compile_definitions(sortfuzz_base PUBLIC XXH_INLINE_ALL SORTFUZZ_VERSION="${PROJECT_VERSION}")
sortfuzz_part(code USES sortfuzz_base)
sortfuzz_part(case USES sortfuzz_base)
set_source_files_properties(case/keys.c case/recipe.c case/image.c PROPERTIES COMPILE_OPTIONS -O3)
add_subdirectory(marks)
sortfuzz_part(generate USES sortfuzz_case)
sortfuzz_part(reduce USES sortfuzz_reference)
sortfuzz_part(executor USES sortfuzz_reference sortfuzz_marks sortfuzz_code
              BUT bridge.c faults.c marked_cuda.c serve.c device/copy_cuda.c device/cuda.c device/exact.c device/launches.c device/ops_cuda.c)
sortfuzz_part(engine USES sortfuzz_executor sortfuzz_generate
              BUT afl.c afl_mutator.c entry.c follow.c lane.c libfuzzer.c plain.c)
sortfuzz_part(runner USES sortfuzz_engine)
sortfuzz_part(finding USES sortfuzz_runner sortfuzz_reduce)
sortfuzz_part(fuzz USES sortfuzz_finding)
sortfuzz_part(compare USES sortfuzz_fuzz)
sortfuzz_part(repro USES sortfuzz_finding BUT templates/repro.c)
file(GLOB templates CONFIGURE_DEPENDS repro/templates/*)
set_source_files_properties(repro/template.c PROPERTIES OBJECT_DEPENDS "${templates}")
# This gives clang-tidy its compile command.
add_library(sortfuzz_template OBJECT repro/templates/repro.c)
target_compile_options(sortfuzz_template PRIVATE -Wno-missing-prototypes)
sortfuzz_part(catalog BUT builder.c USES sortfuzz_executor ${SORTFUZZ_POPT})
sortfuzz_part(report USES sortfuzz_repro sortfuzz_compare ${SORTFUZZ_MXML})
set_source_files_properties(report/page.c PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/report/page.css)

function(sortfuzz_program name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "USES")
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${arg_USES})
  sortfuzz_place(${name} ${folder})
endfunction()

add_custom_target(commit BYPRODUCTS ${PROJECT_BINARY_DIR}/commit.c
                  COMMAND ${PROJECT_SOURCE_DIR}/cmake/write-commit ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/commit.c)
file(GLOB commands CONFIGURE_DEPENDS cli/*.c)
sortfuzz_program(sortfuzz bin ${commands} cli/toml.cpp ${PROJECT_BINARY_DIR}/commit.c USES sortfuzz_report sortfuzz_catalog)
sortfuzz_program(sortfuzz-builder libexec catalog/builder.c USES sortfuzz_catalog)
add_dependencies(sortfuzz commit)
# CMake leaves out a level that is gcc's default, but it is not that of clang-tidy.
set_source_files_properties(cli/toml.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
if(SKBUILD)
  target_compile_definitions(sortfuzz PRIVATE SORTFUZZ_IN_WHEEL)
endif()

# What a program links in order to load targets and take their coverage.
add_library(sortfuzz_loader INTERFACE)
target_link_libraries(sortfuzz_loader INTERFACE sortfuzz_executor)
# An RPATH, unlike a RUNPATH, also lends our CUDA runtime to a target that is built elsewhere.
target_link_options(sortfuzz_loader INTERFACE -rdynamic LINKER:--disable-new-dtags
                    LINKER:--defsym=__sanitizer_cov_trace_pc=__wrap___sanitizer_cov_trace_pc)

foreach(name executor executor-asan)
  sortfuzz_program(${name} ${SORTFUZZ_LIB} executor/faults.c executor/serve.c USES sortfuzz_loader)
endforeach()
# Docker does not let us turn address randomisation off, and where that is wide, it may load a
# position-independent program into the range of ASan's heap.
target_link_options(executor-asan PRIVATE ${SORTFUZZ_SANITIZERS} -no-pie LINKER:--no-as-needed -lstdc++)

add_library(bridge MODULE executor/bridge.c executor/faults.c)
target_link_libraries(bridge PRIVATE sortfuzz_executor)
sortfuzz_place(bridge ${SORTFUZZ_LIB})

set(devices host)
if(NOT SORTFUZZ_NO_CUDA)
  list(APPEND devices cuda)
  add_library(sortfuzz_cuda STATIC executor/device/copy_cuda.c executor/device/cuda.c executor/device/launches.c executor/device/ops_cuda.c)
  target_include_directories(sortfuzz_cuda SYSTEM PRIVATE ${SORTFUZZ_CUPTI_INCLUDE})
  target_link_libraries(sortfuzz_cuda PUBLIC sortfuzz_base CUDA::cudart ${SORTFUZZ_CUPTI})
  add_library(cuda-device MODULE $<TARGET_OBJECTS:sortfuzz_cuda> executor/device/exact.c executor/marked_cuda.c)
  target_link_libraries(cuda-device PRIVATE sortfuzz_cuda)
  set_target_properties(cuda-device PROPERTIES OUTPUT_NAME cuda LINKER_LANGUAGE C)
  sortfuzz_place(cuda-device ${SORTFUZZ_LIB})
  # Launch feedback alone, for a framework that brings its own CUDA runtime.
  add_library(launches MODULE executor/device/launches.c)
  target_include_directories(launches SYSTEM PRIVATE ${SORTFUZZ_CUPTI_INCLUDE} ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(launches PRIVATE sortfuzz_base ${SORTFUZZ_CUPTI})
  sortfuzz_place(launches ${SORTFUZZ_LIB})
endif()

foreach(device ${devices})
  string(TOUPPER ${device} DEVICE)
  add_library(sortfuzz_plain_${device} OBJECT engine/entry.c engine/plain.c)
  target_compile_definitions(sortfuzz_plain_${device} PRIVATE PLAIN_DEVICE=${DEVICE}_DEVICE)
  target_link_libraries(sortfuzz_plain_${device} PUBLIC sortfuzz_engine $<$<STREQUAL:${device},cuda>:sortfuzz_cuda>)
endforeach()

foreach(engine ${SORTFUZZ_ENGINES})
  add_library(sortfuzz_${engine} OBJECT engine/${engine}.c)
  target_link_libraries(sortfuzz_${engine} PUBLIC sortfuzz_engine)
  sortfuzz_program(engine-${engine} ${SORTFUZZ_LIB} engine/entry.c engine/lane.c
                   USES sortfuzz_${engine} ${SORTFUZZ_${engine}_LINK})
endforeach()

sortfuzz_program(engine-follow ${SORTFUZZ_LIB} engine/entry.c engine/follow.c engine/lane.c USES sortfuzz_engine)

add_library(afl-mutator MODULE engine/afl_mutator.c)
target_link_libraries(afl-mutator PRIVATE sortfuzz_engine)
sortfuzz_place(afl-mutator ${SORTFUZZ_LIB})
