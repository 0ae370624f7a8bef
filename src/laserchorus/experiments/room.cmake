target_sources(laserchorus PRIVATE
  src/laserchorus/experiments/trace_file.cpp)
