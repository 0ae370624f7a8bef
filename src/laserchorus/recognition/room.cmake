target_sources(laserchorus PRIVATE
  src/laserchorus/recognition/ink.cpp
  src/laserchorus/recognition/preparation.cpp
  src/laserchorus/recognition/raster.cpp)
