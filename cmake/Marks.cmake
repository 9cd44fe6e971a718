# sortfuzz_add_marked(NAME FROM MARK [SOURCE...])
#
# Builds NAME.marks.so from the settings of the target FROM, and its sources or those given, with its
# kernels compiled through the program MARK. sortfuzz looks for it beside NAME.so.
function(sortfuzz_add_marked name from mark)
  get_target_property(sources ${from} SOURCES)
  if(ARGN)
    set(sources ${ARGN})
  endif()
  add_library(${name}.marks MODULE ${sources})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS
                   CUDA_RUNTIME_LIBRARY CUDA_ARCHITECTURES)
    get_property(value TARGET ${from} PROPERTY ${property})
    set_property(TARGET ${name}.marks PROPERTY ${property} "${value}")
  endforeach()
  set_target_properties(${name}.marks PROPERTIES PREFIX "" CUDA_COMPILER_LAUNCHER "${mark}")
  # CMake does not build again when a launcher changes, so this rises with what the pass writes.
  target_compile_definitions(${name}.marks PRIVATE SORTFUZZ_MARKS=2)
  add_dependencies(${name} ${name}.marks)
endfunction()
