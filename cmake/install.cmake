include(CMakePackageConfigHelpers)

# The public headers are the umbrella header and all that it reaches.
set(public_headers "")
set(unread laserchorus/laserchorus.hpp)
while(unread)
  list(POP_FRONT unread header)
  if(NOT header IN_LIST public_headers)
    list(APPEND public_headers ${header})
    file(STRINGS src/${header} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "^#include \"([^\"]+)\".*" "\\1")
    list(APPEND unread ${includes})
  endif()
endwhile()
foreach(header IN LISTS public_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES src/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${header})
endforeach()

# The command finds its library under any prefix.
file(RELATIVE_PATH library_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(command PROPERTIES INSTALL_RPATH $ORIGIN/${library_from_command})
install(TARGETS command)
install(TARGETS laserchorus EXPORT laserchorus)

# Every dependency is private, so the exported target is the whole of the package's config.
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/laserchorus)
install(EXPORT laserchorus NAMESPACE laserchorus:: FILE laserchorusConfig.cmake
  DESTINATION ${config_folder})
write_basic_package_version_file(laserchorusConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/laserchorusConfigVersion.cmake DESTINATION ${config_folder})

install(DIRECTORY docs/ examples DESTINATION ${CMAKE_INSTALL_DOCDIR}
  PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)
install(FILES CHANGELOG.md CITATION.cff DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES data/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME mnist-sample.md)
