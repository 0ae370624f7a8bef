target_sources(laserchorus PRIVATE
  src/laserchorus/experiments/assessment.cpp
  src/laserchorus/experiments/assessment_tables.cpp
  src/laserchorus/experiments/trace_file.cpp)
target_sources(laserchorus PRIVATE
  src/laserchorus/experiments/paper_examples.cpp
  src/laserchorus/experiments/paper_rates.cpp
  src/laserchorus/experiments/paper_study.cpp
  src/laserchorus/experiments/paper_verdict.cpp)

target_sources(laserchorus PRIVATE
  src/laserchorus/experiments/analyses.cpp
  src/laserchorus/experiments/findings.cpp
  src/laserchorus/experiments/sweep.cpp
  src/laserchorus/experiments/sweep_axis.cpp
  src/laserchorus/experiments/sweep_journal.cpp
  src/laserchorus/experiments/trace_analyses.cpp
  src/laserchorus/experiments/trace_sketch.cpp)
