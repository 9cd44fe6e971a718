# What the tree needs in order to compile targets, in the build folder and once installed.
configure_file(harness/include/sortfuzz/target.h include/sortfuzz/target.h COPYONLY)

# find_package(sortfuzz)
include(CMakePackageConfigHelpers)
set(package lib/cmake/sortfuzz)
configure_file(cmake/sortfuzzConfig.cmake ${package}/sortfuzzConfig.cmake COPYONLY)
configure_file(cmake/Marks.cmake ${package}/Marks.cmake COPYONLY)
configure_file(cmake/run-test ${package}/run-test COPYONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/sortfuzzConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${package}/ DESTINATION ${package})
