target_sources(laserchorus PRIVATE
  src/laserchorus/analysis/consistency.cpp
  src/laserchorus/analysis/traces.cpp)
