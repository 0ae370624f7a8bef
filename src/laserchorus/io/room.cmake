find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
# These two ship no CMake package.
find_library(CSV_LIBRARY csv REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)
target_link_libraries(laserchorus PRIVATE
  JPEG::JPEG PNG::PNG ZLIB::ZLIB nlohmann_json::nlohmann_json ${CSV_LIBRARY} ${EXIF_LIBRARY})

target_sources(laserchorus PRIVATE
  src/laserchorus/io/aligned_text.cpp
  src/laserchorus/io/array_file.cpp
  src/laserchorus/io/array_header.cpp
  src/laserchorus/io/array_images.cpp
  src/laserchorus/io/csv_images.cpp
  src/laserchorus/io/csv_reader.cpp
  src/laserchorus/io/csv_writer.cpp
  src/laserchorus/io/data_set.cpp
  src/laserchorus/io/drive_file.cpp
  src/laserchorus/io/image_folder.cpp
  src/laserchorus/io/image_reader.cpp
  src/laserchorus/io/input_file.cpp
  src/laserchorus/io/json.cpp
  src/laserchorus/io/labels.cpp
  src/laserchorus/io/number_csv.cpp
  src/laserchorus/io/output_file.cpp
  src/laserchorus/io/picture.cpp
  src/laserchorus/io/pixel_scale.cpp
  src/laserchorus/io/recogniser_file.cpp
  src/laserchorus/io/references.cpp
  src/laserchorus/io/text.cpp)

set(sample ${PROJECT_SOURCE_DIR}/data/mnist-sample)
laserchorus_embed(sample_training_images ${sample}/train-images-idx3-ubyte.gz)
laserchorus_embed(sample_training_labels ${sample}/train-labels-idx1-ubyte.gz)
laserchorus_embed(sample_test_images ${sample}/test-images-idx3-ubyte.gz)
laserchorus_embed(sample_test_labels ${sample}/test-labels-idx1-ubyte.gz)
