# sortfuzz_add_cccl_target(NAME ADAPTER DTYPES dtype... VALUE_SIZES size... PER_UNIT n [PLAIN] [HOST])
#
# Builds ADAPTER for each dtype (a name from enum sortfuzz_dtype, less its prefix), with keys only
# and with values of each size. Every cell costs seconds of nvcc, so the dtypes are dealt out to
# translation units, PER_UNIT to each. SORTFUZZ_WIDE builds every cell, one dtype to a unit.
# Unless it runs on the HOST, it also gets a marked build, of float32 alone.
include(${CMAKE_CURRENT_LIST_DIR}/Ship.cmake)
set(SORTFUZZ_CCCL_DTYPES
    BOOL INT8 UINT8 INT16 UINT16 INT32 UINT32 INT64 UINT64 FLOAT16 BFLOAT16 FLOAT32 FLOAT64)

function(sortfuzz_add_cccl_target name adapter)
  cmake_parse_arguments(PARSE_ARGV 2 arg "PLAIN;HOST" "PER_UNIT" "DTYPES;VALUE_SIZES")
  # NVTX ranges would add edges that say nothing about a sort.
  set(definitions CCCL_DISABLE_NVTX)
  if(SORTFUZZ_WIDE)
    set(arg_DTYPES ${SORTFUZZ_CCCL_DTYPES})
    set(arg_VALUE_SIZES 4 8)
    set(arg_PER_UNIT 1)
    list(APPEND definitions SORTFUZZ_WIDE)
  endif()
  sortfuzz_ship_cccl_target(${name} ${adapter} "${arg_DTYPES}" "${arg_VALUE_SIZES}" "${definitions}")
  if(SORTFUZZ_DTYPES)
    string(TOUPPER "${SORTFUZZ_DTYPES}" wanted)
    list(JOIN wanted "|" wanted)
    list(FILTER arg_DTYPES INCLUDE REGEX "^(${wanted})$")
    if(NOT arg_DTYPES)
      message(FATAL_ERROR "SORTFUZZ_DTYPES: ${name} has none of ${SORTFUZZ_DTYPES}; all have float32")
    endif()
  endif()
  if(arg_PLAIN)
    set(plain PLAIN)
  endif()
  sortfuzz_write_units(units ${name} ${adapter} "${arg_DTYPES}" "${arg_VALUE_SIZES}" ${arg_PER_UNIT})
  if(NOT arg_HOST)
    sortfuzz_marked_units(marks ${name} ${adapter} "${arg_VALUE_SIZES}")
  endif()
  # On first use it would get the toolkit's CCCL, and not the one that was asked for.
  if(NOT SORTFUZZ_CCCL)
    set(later LATER)
  endif()
  sortfuzz_add_target(${name} ${plain} ${later} ${marks}
    SOURCES ${units}
    LIBRARIES sortfuzz_cccl
    DEFINITIONS ${definitions}
    INCLUDES ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
endfunction()

# sortfuzz_add_extra_target(NAME ADAPTER DTYPES dtype... [DEFINITIONS def...] [PTX number])
#
# The same, with 4-byte values, but only if SORTFUZZ_EXTRA names it or SORTFUZZ_WIDE is on. CUB
# picks its tuning by the version of a kernel's PTX, so PTX builds another card's for ours.
function(sortfuzz_add_extra_target name adapter)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "PTX" "DTYPES;DEFINITIONS")
  set_property(DIRECTORY APPEND PROPERTY SORTFUZZ_EXTRAS ${name})
  if(NOT arg_PTX)
    sortfuzz_ship_cccl_target(${name} ${adapter} "${arg_DTYPES}" 4 "CCCL_DISABLE_NVTX;${arg_DEFINITIONS}")
  endif()
  if(NOT SORTFUZZ_WIDE AND NOT name IN_LIST SORTFUZZ_EXTRA)
    return()
  endif()
  list(LENGTH arg_DTYPES count)
  sortfuzz_write_units(units ${name} ${adapter} "${arg_DTYPES}" 4 ${count})
  if(NOT arg_PTX AND FLOAT32 IN_LIST arg_DTYPES)
    sortfuzz_marked_units(marks ${name} ${adapter} 4)
  endif()
  sortfuzz_add_target(${name} ${marks}
    SOURCES ${units}
    LIBRARIES sortfuzz_cccl
    DEFINITIONS CCCL_DISABLE_NVTX ${arg_DEFINITIONS}
    INCLUDES ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  if(arg_PTX AND TARGET ${name})
    sortfuzz_build_from_ptx(${name}.objects ${arg_PTX})
  endif()
endfunction()

# Sets RESULT to the arguments that give a target its marked build, if SORTFUZZ_MARKED matches its name.
# The dtypes share their barriers and nearly all their lines, so one is enough.
function(sortfuzz_marked_units result name adapter value_sizes)
  if(name MATCHES "${SORTFUZZ_MARKED}")
    sortfuzz_write_units(units ${name}.marks ${adapter} FLOAT32 "${value_sizes}" 1)
    set(${result} MARKS ${units} PARENT_SCOPE)
  endif()
endfunction()

# The machine code is made now, since the driver would take so long over it as to look like a hang.
function(sortfuzz_build_from_ptx objects ptx)
  set(codes compute_${ptx})
  foreach(architecture ${CMAKE_CUDA_ARCHITECTURES})
    if(architecture MATCHES "^[0-9]+" AND CMAKE_MATCH_0 GREATER_EQUAL ptx)
      list(APPEND codes sm_${CMAKE_MATCH_0})
    endif()
  endforeach()
  list(TRANSFORM codes PREPEND -gencode=arch=compute_${ptx},code=)
  set_target_properties(${objects} PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_options(${objects} PRIVATE ${codes})
endfunction()

function(sortfuzz_check_extra_targets)
  get_property(names DIRECTORY PROPERTY SORTFUZZ_EXTRAS)
  foreach(name ${SORTFUZZ_EXTRA})
    if(NOT name IN_LIST names)
      list(JOIN names ", " names)
      message(FATAL_ERROR "SORTFUZZ_EXTRA: ${name} is not one of ${names}")
    endif()
  endforeach()
endfunction()

# Writes the translation units of one adapter, and sets RESULT to their paths.
function(sortfuzz_write_units result name adapter dtypes value_sizes per_unit)
  list(TRANSFORM dtypes REPLACE "(.+)" "SORTFUZZ_BIT(SORTFUZZ_\\1)" OUTPUT_VARIABLE dtype_bits)
  list(JOIN dtype_bits " | " dtype_bits)
  list(JOIN value_sizes " | " value_sizes)
  list(LENGTH dtypes count)
  math(EXPR last "${count} - 1")

  set(paths "")
  foreach(first RANGE 0 ${last} ${per_unit})
    list(SUBLIST dtypes ${first} ${per_unit} own)
    set(others ${dtypes})
    list(REMOVE_ITEM others ${own})
    list(TRANSFORM own REPLACE "(.+)" "INSTANTIATE(SORTFUZZ_\\1)")
    list(TRANSFORM others REPLACE "(.+)" "extern INSTANTIATE(SORTFUZZ_\\1)")
    list(JOIN own "\n" own)
    list(JOIN others "\n" others)
    set(SORTFUZZ_EXTRA_UNIT ${first})
    set(path ${CMAKE_CURRENT_BINARY_DIR}/${name}.${first}.cu)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/unit.cu.in ${path} @ONLY)
    list(APPEND paths ${path})
  endforeach()
  set(${result} ${paths} PARENT_SCOPE)
endfunction()
