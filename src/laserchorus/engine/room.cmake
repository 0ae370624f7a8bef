find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
target_link_libraries(laserchorus PRIVATE hwy::hwy TBB::tbb)
target_sources(laserchorus PRIVATE
  src/laserchorus/engine/bundle.cpp
  src/laserchorus/engine/cpu_kernel.cpp
  src/laserchorus/engine/grid.cpp
  src/laserchorus/engine/instruction_sets.cpp
  src/laserchorus/engine/lyapunov.cpp
  src/laserchorus/engine/mixing.cpp
  src/laserchorus/engine/parallel.cpp
  src/laserchorus/engine/photodiode.cpp
  src/laserchorus/engine/plan.cpp
  src/laserchorus/engine/planner.cpp
  src/laserchorus/engine/random.cpp
  src/laserchorus/engine/recorder.cpp
  src/laserchorus/engine/schedule.cpp
  src/laserchorus/engine/simulate.cpp
  src/laserchorus/engine/step_rule.cpp)

# AVX-512, AVX2, NEON and a portable fallback. SVE's vectors cannot be members of a struct.
target_compile_definitions(laserchorus PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Only the fused operations that we write, so that every shape of bundle rounds alike.
target_compile_options(laserchorus PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno>")

# Its loops over lanes have lengths that -O2 does not vectorise.
target_sources(laserchorus PRIVATE src/laserchorus/engine/twins.cpp)
set_source_files_properties(src/laserchorus/engine/twins.cpp PROPERTIES COMPILE_OPTIONS -O3)
