# Language levels, warnings, and the tree that is the same in the build folder and once installed.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
# Assertions in a target are findings, so NDEBUG stays unset; -g1 is enough for a stack with lines.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wno-format-truncation>"
  "$<$<COMPILE_LANGUAGE:C,CXX>:-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=>")
if(SORTFUZZ_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()

set(SORTFUZZ_LIB lib/sortfuzz)
set(SORTFUZZ_SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all)

# What a run of the user's own targets needs.
add_custom_target(core)

# Builds and installs a program or module in FOLDER, a path from the root of the tree.
function(sortfuzz_place target folder)
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(RELATIVE_PATH to_lib /${folder} /${SORTFUZZ_LIB})
  list(TRANSFORM SORTFUZZ_RUNTIME_FOLDERS PREPEND "$ORIGIN/${to_lib}/" OUTPUT_VARIABLE runtimes)
  set(folders "$ORIGIN/${to_lib}" ${runtimes} ${SORTFUZZ_TOOLKIT_FOLDERS})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${folders}")
  if(folder MATCHES "^(bin|libexec)$" OR folder STREQUAL SORTFUZZ_LIB AND NOT CMAKE_CURRENT_SOURCE_DIR MATCHES "/bench$")
    add_dependencies(core ${target})
  endif()
  if(NOT folder MATCHES "^tests")
    install(TARGETS ${target} DESTINATION ${folder})
  endif()
endfunction()
