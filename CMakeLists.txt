cmake_minimum_required(VERSION 3.25)
project(laserchorus VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Simulator of delay-coupled laser networks, and an image recogniser built on it")

option(LASERCHORUS_TESTS "Build the tests" OFF)
option(LASERCHORUS_BENCHMARKS "Build the benchmarks" OFF)
option(LASERCHORUS_SANITIZE "Build the library under ASan and UBSan" OFF)
option(LASERCHORUS_UNITY "Compile each room as one file, which makes a first build quicker" ON)
option(LASERCHORUS_PYTHON "Build the Python module" OFF)
option(LASERCHORUS_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${LASERCHORUS_WERROR}>>:-Werror>")

include(GNUInstallDirs)
include(cmake/embed.cmake)
include(cmake/unity.cmake)
find_package(fmt REQUIRED)

# Shared, so that programs which link it need none of our dependencies' headers.
add_library(laserchorus SHARED src/laserchorus/version.cpp)
add_library(laserchorus::laserchorus ALIAS laserchorus)
set_target_properties(laserchorus PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(laserchorus PUBLIC cxx_std_20)
# At -O2, g++ 12 vectorises only loops whose length and stride it knows.
target_compile_options(laserchorus PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:\
-fno-semantic-interposition;-ftree-vectorize;-fversion-loops-for-strides>")
target_include_directories(laserchorus PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(laserchorus PRIVATE fmt::fmt)
set_source_files_properties(src/laserchorus/version.cpp PROPERTIES
  COMPILE_DEFINITIONS LASERCHORUS_VERSION="${PROJECT_VERSION}")

if(LASERCHORUS_SANITIZE)
  # The command and the tests only link the sanitizers, so a compiler cache can reuse their objects.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  # Watching scopes would keep the kernel's vectors out of registers.
  target_compile_options(laserchorus PRIVATE ${sanitizers} -O1 -fno-sanitize-address-use-after-scope
    -fno-sanitize=vptr,alignment,null,pointer-overflow)
  target_link_options(laserchorus PUBLIC ${sanitizers})
endif()

# Each room includes only those before it.
set(LASERCHORUS_ROOMS settings model engine recognition analysis io experiments report)
foreach(room IN LISTS LASERCHORUS_ROOMS)
  include(src/laserchorus/${room}/room.cmake)
endforeach()

include(src/cli/command.cmake)
if(LASERCHORUS_PYTHON)
  include(src/python/module.cmake)
endif()
include(cmake/packages.cmake)

laserchorus_unite(laserchorus)
laserchorus_unite(command)

if(LASERCHORUS_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(LASERCHORUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
