#include <gmock/gmock.h>

#include <cmath>

#include "laserchorus/io/data_set.hpp"
#include "laserchorus/io/image_reader.hpp"
#include "support/array_bytes.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

namespace laserchorus {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using Cases = std::vector<std::pair<std::string, std::string>>;

const std::filesystem::path kPictures = LASERCHORUS_SOURCE_DIR "/tests/io/pictures";
const std::filesystem::path kSample = LASERCHORUS_SOURCE_DIR "/data/mnist-sample";
const std::vector<std::uint8_t> kBytes = {0, 51, 102, 0, 0, 204, 255, 0};
const std::vector<float> kPixels = {0, 0.2F, 0.4F, 0, 0, 0.8F, 1, 0};

ImageBatch read_path(const std::filesystem::path& path, const ImageLayout& layout = {}) {
  return ImageReader(list_image_files(path), layout).read_all();
}

ImageBatch read_bytes(std::string_view bytes, const ImageLayout& layout = {}) {
  const ScratchFolder folder;
  return read_path(folder.write("images", bytes), layout);
}

std::vector<std::string> labels_of(std::string_view bytes) {
  return read_labels(InputFile("labels", bytes)).labels;
}

TEST(ImageReader, ReadsEveryLayoutOfArrayAlike) {
  for (const std::string& bytes : {
           idx_bytes({2, 2, 2}, kBytes),
           npy_bytes("|u1", "(2, 4)", kBytes),
           npy_bytes("|u1", "(2, 1, 2, 2)", kBytes),
           npy_bytes("<f4", "(2, 2, 2, 1)", kPixels),
           npy_bytes<double>("<f8", "(2, 2, 2)", {0, 0, 0.4, 1, 0.2, 0.8, 0, 0}, true),
           npy_bytes<std::int64_t>("<i8", "(2, 2, 2)", {kBytes.begin(), kBytes.end()}),
       }) {
    const Images images = read_bytes(bytes).images;
    EXPECT_EQ(images.width, 2);
    EXPECT_EQ(images.pixels, kPixels);
  }
  const std::vector<std::uint8_t> colours = {255, 0, 0, 0, 255, 0};
  EXPECT_THAT(read_bytes(npy_bytes("|u1", "(1, 2, 1, 3)", colours)).images.pixels,
              Pointwise(FloatNear(1e-6), {0.299, 0.587}));
}

TEST(ImageReader, ReadsKagglesCsvHoweverItWasSaved) {
  for (const char* text : {
           "label,pixel0,pixel1,pixel2,pixel3\n7,0,51,102,0\n3,0,204,255,0\n",
           "7,0,51,102,0\r\n3,0,204,255,0",
           "0,51,102,0,7\n0,204,255,0,3\n",
           "\xef\xbb\xbfMy digits\n\nLabel;1x1;1x2;2x1;2x2;\n7;0;51;102;0;\n3;0;204;255;0;\n;;;\n",
           "# p1 p2 p3 p4 kind\n0 51 102 0 7E+00\n0 204 255 0 3E+00\n",
           "7;0;0,2;0,4;0\n3;0;0,8;1;0\n",
           ",pixel3,pixel2,pixel1,pixel0,class,note\n0,0,102,51,0,7,a\n1,0,255,204,0,3,b\n",
           "7.0e+00 0 5.1e+01 1.02e+02 0\n3.0e+00 0 2.04e+02 2.55e+02 0\n",
       }) {
    const ImageBatch batch = read_bytes(text);
    EXPECT_EQ(batch.images.pixels, kPixels) << text;
    EXPECT_THAT(batch.labels, ElementsAre("7", "3")) << text;
  }
}

TEST(ImageReader, FollowsTheLayoutThatItIsGiven) {
  const std::string flat = npy_bytes<float>("<f4", "(1, 6)", {0, 1, 2, 3, 4, 16});
  const Images images =
      read_bytes(flat, {.full_scale = 16, .transposed = true, .height = 2, .width = 3}).images;
  EXPECT_EQ(images.height, 2);
  EXPECT_THAT(images.pixels, ElementsAre(0, 2 / 16.0, 4 / 16.0, 1 / 16.0, 3 / 16.0, 1));
  const std::vector<float> noisy = {-3.5F, 0.2F, 4.6F, 1};
  EXPECT_EQ(read_bytes(npy_bytes("<f4", "(1, 4)", noisy)).images.pixels, noisy);
  EXPECT_THAT(refusal([&] { read_bytes(npy_bytes("<f4", "(1, 4)", noisy), {.full_scale = 255}); }),
              HasSubstr("images.full_scale"));
}

TEST(ImageReader, NamesTheFileAndTheCause) {
  const std::string gzip = file_contents(kSample / "train-images-idx3-ubyte.gz");
  std::string flipped = gzip;
  flipped[flipped.size() - 6] ^= 1;
  for (const auto& [bytes, cause] : Cases{
           {"", "empty"},
           {"\n<html><body>404", "web page"},
           {idx_bytes({3, 2, 2}, kBytes), "cut off"},
           {idx_bytes({1U << 31, 1U << 31, 1U << 31}, kBytes), "cut off"},
           {gzip.substr(0, 5000), "cut off"},
           {flipped, "damaged"},
           {idx_bytes({8}, kBytes), "labels, not images"},
           {"7\n3\n", "labels, not images"},
           {npy_bytes<float>("<f4", "(1, 4)", {0, 51, 102, 255}), "images.full_scale"},
           {npy_bytes<std::uint16_t>("<u2", "(1, 4)", {0, 51, 102, 1023}), "images.full_scale"},
           {npy_bytes<std::uint8_t>("|u1", "(1, 4)", {0, 1, 1, 0}), "images.full_scale"},
           {"0,127.5,255,0\n", "images.full_scale"},
           {npy_bytes<float>("<f4", "(1, 4)", {0, NAN, 0, 1}), "NaN"},
           {npy_bytes("|u1", "(1, 8)", kBytes), "images.width"},
           {"label,a,b,c\n7,0,9,0\n", "3 columns of pixels"},
           {std::string(kMaxEmptyRowsTogether + 9, '\n'), "empty rows"},
           {std::string(2 * kMaxCsvFieldBytes, '1'), "a field is over"},
           {"0,1,2,3\n0,1,2\n", "line 2"},
           {file_contents(kPictures / "grey.png").substr(0, 60), "cut off"},
           {file_contents(kPictures / "turned-2.jpg").substr(0, 380), "cannot be decoded"},
           {std::string("BM\0\0\0\0", 6), "PNG or JPEG"},
       }) {
    EXPECT_THAT(refusal([file = bytes] { read_bytes(file); }),
                testing::AllOf(HasSubstr("/images: "), HasSubstr(cause)));
  }
}

TEST(ImageReader, ReadsEveryFormOfPictureAlike) {
  const ImageBatch batch = read_path(kPictures);
  ASSERT_EQ(batch.images.count(), 16);
  ASSERT_EQ(batch.images.width, 24);
  std::vector<float> pattern;
  for (int row = 0; row < 16; ++row) {
    for (int column = 0; column < 24; ++column) {
      const int block = row / 8 * 3 + column / 8;
      pattern.push_back(0.2F * static_cast<float>(block));
    }
  }
  for (std::size_t index = 0; index < batch.images.count(); ++index) {
    const std::vector<float> pixels(batch.images[index].begin(), batch.images[index].end());
    EXPECT_THAT(pixels, Pointwise(FloatNear(1e-6), pattern)) << batch.names[index];
  }
}

TEST(ImageReader, TakesClassesFromSubfoldersAndPassesOverClutter) {
  const ScratchFolder folder;
  const std::string picture = file_contents(kPictures / "grey.png");
  for (const char* name : {"café, noir/10.PNG", "café, noir/2.png", "b/deeper/1.jpg"}) {
    folder.write(name, picture);
  }
  for (const char* name : {".DS_Store", "b/Thumbs.db", "b/._1.png", "notes.txt"}) {
    folder.write(name, "clutter");
  }
  std::filesystem::create_directory_symlink(folder.path(), folder / "b/loop");
  const ImageBatch batch = read_path(folder.path());
  EXPECT_THAT(batch.labels, ElementsAre("b", "café, noir", "café, noir"));
  EXPECT_THAT(batch.names[1], testing::EndsWith("/2.png"));

  ImageReader reader(list_image_files(folder.path()), {});
  reader.label_from(
      read_labels(InputFile("labels", "file,label\n10.PNG,x\n2.png,y\ndeeper/1.jpg,z")));
  EXPECT_THAT(reader.read_all().labels, ElementsAre("z", "y", "x"));

  folder.write("b/phone.HEIC", "");
  EXPECT_THAT(refusal([&] { read_path(folder.path()); }), HasSubstr("convert it"));
}

TEST(ImageReader, StreamsALargeFileInBatches) {
  const ScratchFolder folder;
  const std::vector<std::uint8_t> pixels(std::size_t{3000} * 784, 255);
  ImageReader reader(list_image_files(folder.write("a", idx_bytes({3000, 28, 28}, pixels))), {});
  const std::size_t first = reader.next().images.count();
  EXPECT_LT(first, 3000);
  const ImageBatch second = reader.next();
  EXPECT_EQ(first + second.images.count(), 3000);
  EXPECT_THAT(second.names.back(), testing::EndsWith("/a#3000"));
  EXPECT_EQ(reader.next().images.count(), 0);
}

TEST(Labels, ComeBackIntactFromEveryFormat) {
  for (const std::string& bytes : {
           idx_bytes({2}, {7, 3}),
           npy_bytes<double>("<f8", "(2, 1)", {7, 3}),
           std::string("\xef\xbb\xbfLabel\r\n7 \r\n\r\n3"),
           std::string("7.000e+00,\n3.000e+00,\n"),
           std::string("My labels\nImageId;Label\n1;7\n2;3\n"),
       }) {
    EXPECT_THAT(labels_of(bytes), ElementsAre("7", "3"));
  }
  EXPECT_THAT(labels_of("café, noir\n\"a,\"\"b\"\"\"\n5\" disk\n007\n"),
              ElementsAre("café, noir", "a,\"b\"", "5\" disk", "007"));
  EXPECT_THAT(labels_of(npy_bytes<char32_t>("<U2", "(2,)", {U'é', U'光', U'🙂', 0})),
              ElementsAre("é光", "🙂"));
}

TEST(Labels, AGapIsNotAClass) {
  for (const char* labels : {"3\nNaN\n4\n", "id,label\n1,#N/A\n2,4\n"}) {
    EXPECT_THAT(refusal([&] { labels_of(labels); }), HasSubstr("line 2: the label is missing"));
  }
}

TEST(Labels, MustBeOneAnImage) {
  EXPECT_THAT(refusal([] { labels_of(idx_bytes({2, 2, 2}, kBytes)); }), HasSubstr("not labels"));
  for (const std::string& images :
       {idx_bytes({2, 2, 2}, kBytes), std::string("0,1,1,0\n1,0,0,1")}) {
    for (const char* labels : {"a", "a\nb\nc"}) {
      const auto read = [&] {
        ImageReader reader(InputFile("images", images));
        reader.label_from(read_labels(InputFile("labels", labels)));
        reader.read_all();
      };
      EXPECT_THAT(refusal(read), HasSubstr("labels, but there are 2 images"));
    }
  }
}

TEST(DataSet, LoadsUnderTheUsualNamesWhetherGzippedOrNot) {
  const ScratchFolder folder;
  folder.write("train-images.idx3-ubyte", file_contents(kSample / "train-images-idx3-ubyte.gz"));
  folder.write("train-labels.idx1-ubyte", file_contents(kSample / "train-labels-idx1-ubyte.gz"));
  folder.write("t10k-images-idx3-ubyte.gz", idx_bytes({2, 2, 2}, kBytes));
  EXPECT_THAT(refusal([&] { read_data_set(folder.path()); }), HasSubstr("t10k-labels-idx1-ubyte"));
  folder.write("t10k-labels-idx1-ubyte.gz", idx_bytes({2}, {7, 3}));

  const DataSet data = read_data_set(folder.path());
  const DataSet sample = built_in_sample();
  EXPECT_EQ(data.test.images.pixels, kPixels);
  EXPECT_EQ(data.training.images.pixels, sample.training.images.pixels);
  EXPECT_EQ(std::count(data.training.labels.begin(), data.training.labels.end(), "9"), 40);
  EXPECT_EQ(std::count(sample.test.labels.begin(), sample.test.labels.end(), "9"), 100);
}

}  // namespace
}  // namespace laserchorus
