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
  src/laserchorus/engine/step_rule.cpp
  src/laserchorus/engine/twins.cpp)

# AVX-512, AVX2, NEON and a portable fallback. SVE's vectors cannot be members of a struct.
target_compile_definitions(laserchorus PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Only the fused operations that we write, so that every shape of bundle rounds alike.
target_compile_options(laserchorus PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno>")

# The order in which g++ leaves the stepper's operations keeps the core waiting.
set_source_files_properties(src/laserchorus/engine/cpu_kernel.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")

target_sources(laserchorus PRIVATE src/laserchorus/engine/gpu/fleet.cpp)
option(LASERCHORUS_CUDA "Build the GPU back end, if nvcc is found" ON)
if(LASERCHORUS_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc)
endif()
if(LASERCHORUS_CUDA AND CMAKE_CUDA_COMPILER)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
  string(REGEX MATCH "release ([0-9]+)" nvcc_version "${nvcc_version}")
endif()
# C++20 came with CUDA 12.
if(LASERCHORUS_CUDA AND nvcc_version AND CMAKE_MATCH_1 GREATER_EQUAL 12)
  # Newer cards compile its PTX when they first run it.
  set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "GPU architectures to compile for")
  enable_language(CUDA)
  target_sources(laserchorus PRIVATE src/laserchorus/engine/gpu/cuda_card.cu)
  # The static runtime looks for the driver only when asked to, so the library loads without one.
  set_target_properties(laserchorus PROPERTIES CUDA_RUNTIME_LIBRARY Static
    CUDA_STANDARD 20 CUDA_EXTENSIONS OFF CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # Debian 12's CMake does not know it yet.
  file(STRINGS src/laserchorus/engine/gpu/nvcc.flags nvcc_flags)  # Shared with benchmarks/run-gpu.
  if(LASERCHORUS_WERROR)
    list(APPEND nvcc_flags -Xptxas=--warning-as-error)
  endif()
  target_compile_options(laserchorus PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>")
else()
  target_sources(laserchorus PRIVATE src/laserchorus/engine/gpu/no_cuda.cpp)
endif()
