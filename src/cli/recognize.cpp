#include <memory>

#include "cli/progress_bar.hpp"
#include "cli/recogniser_source.hpp"
#include "laserchorus/io/csv_writer.hpp"

namespace laserchorus::cli {
namespace {

struct RecognizeArguments {
  std::string model;
  std::vector<std::string> images;
  std::string out = "-";
};

void add_match(CsvWriter& csv, const std::string& image, const Match& match,
               const std::vector<std::string>& classes) {
  csv.add(image);
  csv.add(classes[match.best]);
  csv.add(match.score);
  csv.add(match.confident ? "true" : "false");
  csv.add(classes[match.runner_up]);
  csv.add(match.runner_up_score);
  csv.end_row();
}

void run_recognize(const RecognizeArguments& given, const Common& common) {
  const Recogniser recogniser = restore(RecogniserFile(InputFile(given.model)), common);
  const ImageInput input =
      find_images({given.images.begin(), given.images.end()}, {}, DataSetPart::test);
  Paths inputs = input.paths();
  inputs.emplace_back(given.model);
  OutputFile file(given.out, inputs);

  CsvWriter csv;
  csv.add_header({"image", "label", "score", "confident", "runner_up", "runner_up_score"});
  const auto label = [&](const ImageBatch& batch, const Progress& part) {
    const std::vector<Match> matches = recogniser.recognize(batch.images, part);
    for (std::size_t index = 0; index < matches.size(); ++index) {
      add_match(csv, batch.names[index], matches[index], recogniser.classes());
    }
    csv.drain_into(file);
  };
  ProgressBar bar("Recognising");
  open_for(recogniser, input).for_each_batch(label, bar.progress());
  file.commit();
}

}  // namespace

Command recognize_command() {
  const auto given = std::make_shared<RecognizeArguments>();
  return {"recognize",
          "Label images with a saved recogniser",
          {{"MODEL", "The file that enroll wrote", &given->model, true},
           {"IMAGES", "IDX, .npy, CSV, PNG or JPEG files, or folders", &given->images, true},
           {"--out", "The CSV file to write, in place of standard output", &given->out}},
          [given](const Common& common) { run_recognize(*given, common); }};
}

}  // namespace laserchorus::cli
