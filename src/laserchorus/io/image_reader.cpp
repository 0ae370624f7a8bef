#include "laserchorus/io/image_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/io/array_header.hpp"
#include "laserchorus/io/picture.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

/// Files that are decoded side by side.
constexpr std::size_t kFilesAtOnce = 16;
/// Room for this much is taken on a header's word alone.
constexpr std::size_t kMostReservedPixels = std::size_t{1} << 26;

bool have_one_size(const Images& one, const Images& other) {
  return one.height == other.height && one.width == other.width;
}

}  // namespace

ImageReader::ImageReader(std::vector<ImageFile> files, const ImageLayout& layout,
                         std::optional<ImageForm> form)
    : files_(std::move(files)), layout_(layout), form_(form) {
  if (form_ && layout_.height == 0) {
    layout_.height = form_->height;
    layout_.width = form_->width;
  }
}

ImageReader::ImageReader(InputFile file) : files_{{file.name()}}, files_opened_(1) {
  open(open_.emplace_back(files_[0]), std::move(file));
}

void ImageReader::open(OpenFile& opened, InputFile file) const {
  if (auto picture = read_picture(file, layout_.full_scale)) {
    fill(opened, {std::move(*picture), {}, {""}});
    return;
  }
  opened.source = is_array(file)
                      ? open_array_images(std::move(file), layout_, opened.file.from_folder)
                      : open_csv_images(std::move(file), layout_);
  fill(opened, opened.source->next());
}

void ImageReader::fill(OpenFile& opened, ImageBatch batch) const {
  const bool single = !opened.source || (opened.file.from_folder && opened.source->count() == 1);
  const std::string& path = opened.file.path.native();
  for (std::string& label : batch.labels) {
    if (label.empty()) label = opened.file.label;
    ++opened.images_read;
    batch.names.push_back(single ? path : fmt::format("{}#{}", path, opened.images_read));
  }
  const Images& images = batch.images;
  if (form_ && !single && images.height != images.width && images.height == form_->width &&
      images.width == form_->height) {
    refuse_file(path,
                "its images have the references' height and width the other way round; swap the "
                "axes, or change the setting images.transposed");
  }
  try {
    if (form_ && !batch.names.empty()) batch.images = prepare(std::move(batch.images), *form_);
  } catch (const InputError& error) {
    refuse_file(path, error.what());
  }
  opened.waiting = std::move(batch);
}

void ImageReader::open_more_files() {
  while (open_.size() < kFilesAtOnce && files_opened_ < files_.size()) {
    open_.emplace_back(files_[files_opened_++]);
  }
  parallel_ranges(open_.size(), [this](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      OpenFile& opened = open_[index];
      try {
        open(opened, InputFile(opened.file.path));
      } catch (...) {
        // Kept for its turn, so that the message does not depend on which thread came first.
        opened.failure = std::current_exception();
      }
    }
  });
}

ImageReader::OpenFile* ImageReader::current_file() {
  for (;; open_.pop_front()) {
    if (open_.empty() && files_opened_ == files_.size()) return nullptr;
    if (open_.empty()) open_more_files();
    OpenFile& opened = open_.front();
    if (opened.failure) std::rethrow_exception(opened.failure);
    if (opened.waiting.names.empty() && opened.source) fill(opened, opened.source->next());
    if (!opened.waiting.names.empty()) return &opened;
  }
}

ImageBatch ImageReader::next() {
  ImageBatch batch;
  while (batch.images.pixels.size() < kBatchPixels) {
    OpenFile* opened = current_file();
    if (!opened) break;
    if (!batch.names.empty() && !have_one_size(batch.images, opened->waiting.images)) break;
    append(batch, std::exchange(opened->waiting, {}));
  }
  if (labels_) apply_labels(batch);
  images_given_ += batch.names.size();
  return batch;
}

ImageBatch ImageReader::read_all() {
  ImageBatch all = next();
  if (!open_.empty() && open_.front().source) {
    const std::size_t expected = open_.front().source->count() * all.images.area();
    if (expected > kMaxHeldValues) {
      refuse_file(open_.front().file.path,
                  fmt::format("it has over {} pixels, the most that is held in memory at once",
                              kMaxHeldValues));
    }
    all.images.pixels.reserve(std::min(expected, kMostReservedPixels));
  }
  for (ImageBatch batch = next(); !batch.names.empty(); batch = next()) {
    if (!have_one_size(all.images, batch.images)) {
      refuse_file(batch.names[0],
                  fmt::format("its size differs from that of {}", printable(all.names[0])));
    }
    append(all, std::move(batch));
  }
  return all;
}

void ImageReader::for_each_batch(const std::function<void(ImageBatch, const Progress&)>& use,
                                 const Progress& progress) {
  double done = 0;
  for (ImageBatch batch = next(); !batch.names.empty(); batch = next()) {
    const double before = std::exchange(done, fraction_read());
    use(std::move(batch), part_of(progress, before, done));
  }
}

double ImageReader::fraction_read() const {
  auto files = static_cast<double>(files_opened_ - open_.size());
  if (!open_.empty() && open_.front().source && open_.front().source->count() > 0) {
    files += double(open_.front().images_read) / double(open_.front().source->count());
  }
  return files / static_cast<double>(files_.size());
}

void ImageReader::label_from(LabelFile labels) {
  labels_ = std::move(labels);
  const OpenFile* first = current_file();
  const bool pictures = first->file.from_folder || !first->source;
  for (std::size_t row = 0; pictures && row < labels_->pictures.size(); ++row) {
    const auto name = std::filesystem::path(labels_->pictures[row]).lexically_normal();
    const auto [entry, added] = picture_labels_.emplace(name, labels_->labels[row]);
    if (!added && entry->second != labels_->labels[row]) {
      refuse_file(labels_->name, fmt::format("{} has two labels", excerpt(name.native())));
    }
  }
  const std::size_t count = files_.size() == 1 && first->source ? first->source->count() : 0;
  if (picture_labels_.empty() && count != 0 && count != labels_->labels.size()) {
    refuse_label_count(std::to_string(count));
  }
}

void ImageReader::refuse_label_count(std::string_view images) const {
  refuse_file(labels_->name,
              fmt::format("it has {} labels, but there are {} images; give one label an image, "
                          "under no heading but \"label\"",
                          labels_->labels.size(), images));
}

/// The table may name a picture by any tail of its path.
const std::string& ImageReader::label_of_picture(const std::string& picture) const {
  const std::string path = std::filesystem::absolute(picture).lexically_normal();
  for (std::size_t start = 0;; ++start) {
    const auto entry = picture_labels_.find(path.substr(start));
    if (entry != picture_labels_.end()) return entry->second;
    start = path.find('/', start);
    if (start == std::string::npos) break;
  }
  refuse_file(labels_->name, fmt::format("it has no row for {}", printable(picture)));
}

void ImageReader::apply_labels(ImageBatch& batch) {
  if (!picture_labels_.empty()) {
    for (std::size_t index = 0; index < batch.names.size(); ++index) {
      batch.labels[index] = label_of_picture(batch.names[index]);
    }
    return;
  }
  const std::vector<std::string>& labels = labels_->labels;
  const std::size_t images = images_given_ + batch.names.size();
  if (images > labels.size() || (batch.names.empty() && images < labels.size())) {
    refuse_label_count(fmt::format("{}{}", current_file() ? "over " : "", images));
  }
  std::copy_n(labels.begin() + std::ptrdiff_t(images_given_), batch.labels.size(),
              batch.labels.begin());
}

void require_labels(const ImageBatch& batch) {
  for (std::size_t index = 0; index < batch.labels.size(); ++index) {
    if (batch.labels[index].empty()) {
      refuse_file(batch.names[index],
                  "the image has no class; give a file of labels, or put the "
                  "images in one subfolder a class");
    }
  }
}

void append(ImageBatch& batch, ImageBatch more) {
  if (batch.names.empty()) {
    batch = std::move(more);
    return;
  }
  std::vector<float>& pixels = batch.images.pixels;
  if (pixels.size() + more.images.pixels.size() > kMaxHeldValues) {
    refuse_file(more.names[0], fmt::format("the images come to over {} pixels, the most that is "
                                           "held in memory at once",
                                           kMaxHeldValues));
  }
  pixels.insert(pixels.end(), more.images.pixels.begin(), more.images.pixels.end());
  std::move(more.names.begin(), more.names.end(), std::back_inserter(batch.names));
  std::move(more.labels.begin(), more.labels.end(), std::back_inserter(batch.labels));
}

}  // namespace laserchorus
