target_sources(laserchorus PRIVATE
  src/laserchorus/experiments/assessment.cpp
  src/laserchorus/experiments/assessment_tables.cpp
  src/laserchorus/experiments/trace_file.cpp)
