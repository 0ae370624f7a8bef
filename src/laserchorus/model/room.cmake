target_sources(laserchorus PRIVATE
  src/laserchorus/model/network.cpp
  src/laserchorus/model/scenario.cpp)
