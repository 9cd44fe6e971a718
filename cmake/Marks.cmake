# sortfuzz_add_marked(NAME FROM MARK)
#
# Builds NAME.marks.so from the sources and settings of the target FROM, with its kernels compiled
# through the program MARK. sortfuzz looks for it beside NAME.so.
function(sortfuzz_add_marked name from mark)
  get_target_property(sources ${from} SOURCES)
  add_library(${name}.marks MODULE ${sources})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS
                   CUDA_RUNTIME_LIBRARY)
    get_property(value TARGET ${from} PROPERTY ${property})
    set_property(TARGET ${name}.marks PROPERTY ${property} "${value}")
  endforeach()
  set_target_properties(${name}.marks PROPERTIES PREFIX "" CUDA_COMPILER_LAUNCHER "${mark}")
  add_dependencies(${name} ${name}.marks)
endfunction()
