# The scripts, the man page and the manual; and `cpack`, which makes a .deb and a tarball.
foreach(script sortfuzz-ci sortfuzz-slurm)
  configure_file(ci/bin/${script} bin/${script} COPYONLY)
  install(PROGRAMS ci/bin/${script} DESTINATION bin)
endforeach()

set(page ${PROJECT_BINARY_DIR}/share/man/man1/sortfuzz.1)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/man/man1)
add_custom_command(
  OUTPUT ${page}
  COMMAND ${PROJECT_SOURCE_DIR}/cmake/man-page ${PROJECT_BINARY_DIR}/bin ${PROJECT_SOURCE_DIR}/docs/sortfuzz.1.in ${page}
  DEPENDS sortfuzz cmake/man-page docs/sortfuzz.1.in ci/bin/sortfuzz-ci ci/bin/sortfuzz-slurm
  VERBATIM)
add_custom_target(man-page ALL DEPENDS ${page})
install(FILES ${page} DESTINATION share/man/man1)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/sortfuzz)
install(DIRECTORY docs DESTINATION share/doc/sortfuzz PATTERN *.in EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME sortfuzz-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The sortfuzz project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "differential fuzzer for sorts, on GPUs first")
set(CPACK_PACKAGE_DESCRIPTION "It checks a sort against a scalar reference, and turns every mismatch,
CUDA error or fault into a small case with a program that reproduces it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/${SORTFUZZ_LIB})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "afl++, binutils, gcc, g++")
include(CPack)
