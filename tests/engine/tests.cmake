# This one runs a kernel of its own.
set_source_files_properties(engine/gpu_test.cpp PROPERTIES COMPILE_OPTIONS "-O1;-ffp-contract=off")
