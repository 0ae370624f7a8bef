find_package(tomlplusplus REQUIRED)
target_link_libraries(laserchorus PRIVATE tomlplusplus::tomlplusplus)
target_sources(laserchorus PRIVATE
  src/laserchorus/settings/declarations.cpp
  src/laserchorus/settings/lookup.cpp
  src/laserchorus/settings/presets.cpp
  src/laserchorus/settings/settings.cpp
  src/laserchorus/settings/toml.cpp)

# Every file in presets/ becomes a preset of its name.
file(GLOB preset_files CONFIGURE_DEPENDS presets/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})
set(preset_entries "")
foreach(path IN LISTS preset_files)
  cmake_path(GET path STEM name)
  file(READ ${path} text)
  string(APPEND preset_entries "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/preset_files.inc CONTENT "@preset_entries@" @ONLY)
target_include_directories(laserchorus PRIVATE ${PROJECT_BINARY_DIR}/generated)
