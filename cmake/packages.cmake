# The wheel, when pip runs CMake. Otherwise `cmake --install` and the .deb.
if(SKBUILD)
  # A wheel cannot hold links, so the library's file takes the name that programs ask for.
  get_target_property(abi_version laserchorus SOVERSION)
  set_target_properties(laserchorus PROPERTIES VERSION ${abi_version})
  set_target_properties(python_module PROPERTIES INSTALL_RPATH $ORIGIN)
  set_target_properties(command PROPERTIES INSTALL_RPATH $ORIGIN/../laserchorus)
  install(TARGETS laserchorus python_module
    LIBRARY DESTINATION laserchorus COMPONENT wheel NAMELINK_SKIP)
  install(TARGETS command RUNTIME DESTINATION laserchorus_command COMPONENT wheel)

  # The terms of the libraries that auditwheel copies into the wheel.
  foreach(package IN ITEMS libcsv-dev libexif-dev libfmt-dev libgfortran5 libhwy-dev
      libjpeg62-turbo libopenblas0-serial libpng-dev libtbb-dev libtomlplusplus-dev)
    install(FILES /usr/share/doc/${package}/copyright OPTIONAL COMPONENT wheel
      DESTINATION ${SKBUILD_METADATA_DIR}/licenses/bundled RENAME ${package})
  endforeach()
  return()
endif()

include(cmake/install.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/dist)
set(CPACK_PACKAGE_CONTACT "The laserchorus authors")
set(CPACK_PACKAGE_DESCRIPTION "The laserchorus command, its C++ library and headers, and the manual.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Any build of OpenBLAS would satisfy dpkg-shlibdeps, but the library loads the serial one.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libopenblas0-serial, gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openmpi-bin)
include(CPack)
