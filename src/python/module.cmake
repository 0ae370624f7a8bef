find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(python_module NOMINSIZE NB_SUPPRESS_WARNINGS
  src/python/dynamics.cpp
  src/python/module.cpp
  src/python/recognition.cpp
  src/python/settings.cpp)
target_link_libraries(python_module PRIVATE laserchorus)
# The time goes in the library, so optimising further would only slow the build.
target_compile_options(python_module PRIVATE -O1)
set_target_properties(python_module PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/laserchorus)

# With these links, PYTHONPATH=<build>/python imports the package without installing it.
file(GLOB package_files CONFIGURE_DEPENDS src/python/laserchorus/*.py)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python/laserchorus)
foreach(path IN LISTS package_files)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${PROJECT_BINARY_DIR}/python/laserchorus/${name} SYMBOLIC)
endforeach()
