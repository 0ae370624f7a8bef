#include "laserchorus/io/references.hpp"

#include <algorithm>
#include <unordered_map>

#include "laserchorus/io/data_set.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kFilesToJudge = 48;

ImageLayout layout_from(const Settings& settings) {
  const ImageForm form = form_from(settings);
  return {settings.number("images.full_scale"), settings.flag("images.transposed"), form.height,
          form.width};
}

ImageReader open_input(const ImageInput& input, const Settings& settings,
                       const std::optional<ImageForm>& form) {
  ImageReader reader(input.files, layout_from(settings), form);
  if (!input.labels.empty()) reader.label_from(read_labels(InputFile(input.labels)));
  return reader;
}

/// From a sample, because photographs are too large to hold all at once before they are prepared.
ImageForm judge_files(const std::vector<ImageFile>& files, const Settings& settings) {
  std::vector<ImageFile> chosen;
  const std::size_t stride = files.size() / kFilesToJudge + 1;
  for (std::size_t index = 0; index < files.size(); index += stride) chosen.push_back(files[index]);
  ImageReader reader(std::move(chosen), layout_from(settings));
  std::vector<Images> sample;
  for (ImageBatch batch = reader.next(); !batch.names.empty() && sample.size() < kFilesToJudge;
       batch = reader.next()) {
    sample.push_back(std::move(batch.images));
  }
  return judge_form(sample, form_from(settings));
}

ImageBatch read_first_of_each_class(ImageReader& reader, std::size_t per_class) {
  ImageBatch kept;
  std::unordered_map<std::string, std::size_t> seen;
  for (ImageBatch batch = reader.next(); !batch.names.empty(); batch = reader.next()) {
    for (std::size_t index = 0; index < batch.names.size(); ++index) {
      if (seen[batch.labels[index]]++ >= per_class) continue;
      const std::span<const float> pixels = batch.images[index];
      append(kept, {{batch.images.height, batch.images.width, {pixels.begin(), pixels.end()}},
                    {batch.names[index]},
                    {batch.labels[index]}});
    }
  }
  return kept;
}

}  // namespace

Paths ImageInput::paths() const {
  Paths all = {labels};
  for (const ImageFile& file : files) all.push_back(file.path);
  return all;
}

ImageInput find_images(const Paths& paths, const std::filesystem::path& labels, DataSetPart part) {
  if (paths.size() == 1 && is_data_set(paths[0])) {
    const DataSetFiles files = find_data_set(paths[0]);
    const bool training = part == DataSetPart::training;
    const auto& own_labels = training ? files.training_labels : files.test_labels;
    return {{{training ? files.training_images : files.test_images}},
            labels.empty() ? own_labels : labels};
  }
  ImageInput input{.labels = labels};
  for (const auto& path : paths) {
    std::error_code error;
    if (!std::filesystem::exists(path, error)) {
      refuse_file(path, error ? error.message() : "there is no such file or folder");
    }
    std::ranges::move(list_image_files(path), std::back_inserter(input.files));
  }
  return input;
}

References read_references(const ImageInput& input, const Settings& settings,
                           std::size_t per_class) {
  // One file may be a pipe, which cannot be read twice. Its images have one size anyway.
  std::optional<ImageForm> form;
  if (input.files.size() > 1) form = judge_files(input.files, settings);
  ImageReader reader = open_input(input, settings, form);
  ImageBatch all = per_class == 0 ? reader.read_all() : read_first_of_each_class(reader, per_class);
  require_labels(all);
  LabelledImages set{std::move(all.images), std::move(all.labels)};
  return form ? References{std::move(set), *form} : make_references(std::move(set), settings);
}

References make_references(LabelledImages images, const Settings& settings) {
  const ImageForm form = judge_form({&images.images, 1}, form_from(settings));
  images.images = prepare(std::move(images.images), form);
  return {std::move(images), form};
}

ImageReader open_for(const Recogniser& recogniser, const ImageInput& input) {
  const Recogniser::Contents& contents = recogniser.contents();
  ImageForm form = form_from(contents.settings);
  form.height = contents.height;
  form.width = contents.width;
  return open_input(input, contents.settings, form);
}

}  // namespace laserchorus
