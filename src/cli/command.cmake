find_package(CLI11 REQUIRED)
add_executable(command
  src/cli/analysis_arguments.cpp
  src/cli/analyze.cpp
  src/cli/command.cpp
  src/cli/enroll.cpp
  src/cli/evaluate.cpp
  src/cli/main.cpp
  src/cli/preset.cpp
  src/cli/progress_bar.cpp
  src/cli/ranks.cpp
  src/cli/recogniser_source.cpp
  src/cli/recognize.cpp
  src/cli/reproduce.cpp
  src/cli/simulate.cpp
  src/cli/sweep.cpp)
set_target_properties(command PROPERTIES OUTPUT_NAME laserchorus)
target_link_libraries(command PRIVATE laserchorus CLI11::CLI11 fmt::fmt ${CMAKE_DL_LIBS})
# The parser is most of the command's build time and none of its run time.
set_source_files_properties(src/cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The command finds this module beside the library, and loads it only under mpirun.
option(LASERCHORUS_MPI "Let sweeps spread over MPI ranks, if MPI is installed" ON)
if(LASERCHORUS_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(LASERCHORUS_MPI AND MPI_CXX_FOUND)
  add_library(laserchorus_mpi MODULE src/cli/mpi_module.cpp)
  target_include_directories(laserchorus_mpi PRIVATE src)
  target_link_libraries(laserchorus_mpi PRIVATE MPI::MPI_CXX)
  set_target_properties(laserchorus_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(command laserchorus_mpi)
  install(TARGETS laserchorus_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
