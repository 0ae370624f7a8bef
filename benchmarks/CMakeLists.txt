foreach(name IN ITEMS accuracy gpu peak recognisers scalar_rk4)
  add_executable(${name}_benchmark ${name}.cpp)
  target_include_directories(${name}_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_benchmark PRIVATE laserchorus fmt::fmt)
endforeach()

# The yardsticks are built for this very processor.
target_compile_options(peak_benchmark PRIVATE -march=native -ffp-contract=fast)
target_compile_options(scalar_rk4_benchmark PRIVATE -O3 -march=native -ffp-contract=fast -fno-tree-vectorize)
