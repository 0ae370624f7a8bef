find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# One program for each folder of tests.
foreach(room IN LISTS LASERCHORUS_ROOMS ITEMS cli)
  file(GLOB sources CONFIGURE_DEPENDS ${room}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${room}_tests ${sources})
  target_include_directories(${room}_tests PRIVATE .)
  # The time goes in the library, so optimising the tests would only slow the build.
  target_compile_options(${room}_tests PRIVATE -O0)
  target_compile_definitions(${room}_tests PRIVATE
    LASERCHORUS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    LASERCHORUS_COMMAND="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/laserchorus")
  target_link_libraries(${room}_tests PRIVATE
    laserchorus fmt::fmt GTest::gmock_main rapidcheck)
  include(${room}/tests.cmake OPTIONAL)
  laserchorus_unite(${room}_tests)
  gtest_discover_tests(${room}_tests DISCOVERY_MODE PRE_TEST
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=25")
endforeach()
