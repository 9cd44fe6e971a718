# What `sortfuzz new` writes.
foreach(file sort.c sort.cpp sort.cu sort.py topk.c topk.cpp topk.cu topk.py)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/sortfuzz/starters/${file} COPYONLY)
  install(FILES ${file} DESTINATION share/sortfuzz/starters)
endforeach()

# Under the project's own warnings and linters.
add_library(starter OBJECT sort.c sort.cpp topk.c topk.cpp)
target_include_directories(starter PRIVATE ${PROJECT_SOURCE_DIR}/harness/include)
