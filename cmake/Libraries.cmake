# The outside libraries. They are linked statically, so that an installed tree can move between machines.
set(SORTFUZZ_FETCHED ${PROJECT_BINARY_DIR}/libraries)

# pip has no step in which a user could install them.
if(SKBUILD)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/ci/fetch-libraries ${SORTFUZZ_FETCHED} COMMAND_ERROR_IS_FATAL ANY)
endif()
if(EXISTS ${SORTFUZZ_FETCHED}/usr)
  list(APPEND CMAKE_PREFIX_PATH ${SORTFUZZ_FETCHED}/usr)
  include_directories(SYSTEM ${SORTFUZZ_FETCHED}/usr/include)
endif()

find_package(Threads REQUIRED)
find_library(SORTFUZZ_JSON_C libjson-c.a REQUIRED)
find_library(SORTFUZZ_POPT libpopt.a REQUIRED)
find_library(SORTFUZZ_MXML NAMES libmxml.a libmxml4.a REQUIRED)
find_path(SORTFUZZ_MXML_INCLUDE mxml.h PATH_SUFFIXES libmxml4 REQUIRED)
find_path(SORTFUZZ_XXHASH xxhash.h REQUIRED)
find_path(SORTFUZZ_TOML toml++/toml.h REQUIRED)
include_directories(SYSTEM ${SORTFUZZ_MXML_INCLUDE} ${SORTFUZZ_TOML})
