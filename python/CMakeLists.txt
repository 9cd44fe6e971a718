# The package is installed as plain files, which any interpreter from 3.8 up can run.
set(package ${SORTFUZZ_LIB}/python/sortfuzz_python)
file(GLOB modules CONFIGURE_DEPENDS *.py)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${package})
foreach(module ${modules})
  configure_file(${module} ${PROJECT_BINARY_DIR}/${package}/ COPYONLY)
endforeach()
install(FILES ${modules} DESTINATION ${package})

# An empty NAME.framework stands for a target. The first word of NAME picks its *_sorts.py.
foreach(name cupy jax.cpu jax.gpu mlx.cpu numpy paddle.cpu paddle.gpu tensorflow.cpu tensorflow.gpu
             torch.cpu torch.cuda triton)
  set(file ${PROJECT_BINARY_DIR}/${SORTFUZZ_TARGETS}/${name}.framework)
  file(WRITE ${file} "")
  install(FILES ${file} DESTINATION ${SORTFUZZ_TARGETS})
endforeach()
