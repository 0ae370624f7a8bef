target_sources(laserchorus PRIVATE
  src/laserchorus/recognition/ink.cpp
  src/laserchorus/recognition/preparation.cpp
  src/laserchorus/recognition/raster.cpp)
# We bring the threads. OpenBLAS's own would change the last bits of a product, slow the start of
# every command and hang under a tight memory limit, so its serial build comes first.
find_package(OpenBLAS CONFIG REQUIRED
  HINTS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-serial/cmake/openblas)
target_include_directories(laserchorus SYSTEM PRIVATE ${OpenBLAS_INCLUDE_DIRS})
target_link_libraries(laserchorus PRIVATE ${OpenBLAS_LIBRARIES})
set_target_properties(laserchorus PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

target_sources(laserchorus PRIVATE
  src/laserchorus/recognition/control.cpp
  src/laserchorus/recognition/correlation_rule.cpp
  src/laserchorus/recognition/decision.cpp
  src/laserchorus/recognition/dot_products.cpp
  src/laserchorus/recognition/encoder.cpp
  src/laserchorus/recognition/evaluation.cpp
  src/laserchorus/recognition/examples.cpp
  src/laserchorus/recognition/frame.cpp
  src/laserchorus/recognition/image_noise.cpp
  src/laserchorus/recognition/images.cpp
  src/laserchorus/recognition/laser_bank.cpp
  src/laserchorus/recognition/least_squares.cpp
  src/laserchorus/recognition/matrix.cpp
  src/laserchorus/recognition/patch_encoder.cpp
  src/laserchorus/recognition/pooling.cpp
  src/laserchorus/recognition/preset_choice.cpp
  src/laserchorus/recognition/recogniser.cpp
  src/laserchorus/recognition/refinement.cpp
  src/laserchorus/recognition/ridge_rule.cpp
  src/laserchorus/recognition/signature.cpp
  src/laserchorus/recognition/straightening.cpp)
