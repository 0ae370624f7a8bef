find_path(KISSFFT_INCLUDE_DIR kissfft/kissfft.hh REQUIRED)
target_include_directories(laserchorus SYSTEM PRIVATE ${KISSFFT_INCLUDE_DIR})
target_sources(laserchorus PRIVATE
  src/laserchorus/analysis/consistency.cpp
  src/laserchorus/analysis/correlation.cpp
  src/laserchorus/analysis/extrema.cpp
  src/laserchorus/analysis/fourier.cpp
  src/laserchorus/analysis/spectrum.cpp
  src/laserchorus/analysis/traces.cpp)

# Without this, every complex product checks for infinities.
set_source_files_properties(src/laserchorus/analysis/fourier.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
