#include <fmt/core.h>

#include <memory>

#include "cli/recogniser_source.hpp"

namespace laserchorus::cli {
namespace {

struct EnrollArguments {
  std::string images, out;
  EnrolmentArguments enrolment;
};

void run_enroll(const EnrollArguments& given, const Common& common) {
  const EnrolmentArguments& enrolment = given.enrolment;
  const Settings settings = enrolment.settings(common);
  const ImageInput input = enrolment.find(given.images);
  Paths inputs = input.paths();
  inputs.emplace_back(enrolment.config);
  OutputFile file(given.out, inputs);

  const References references = enrolment.read(input, settings, enrolment.per_class);
  const Recogniser recogniser = enrolment.enroll(references, common);
  const Recogniser::Contents& contents = recogniser.contents();
  file.write(recogniser_bytes(contents, references.set));
  file.sync();
  file.commit();
  fmt::print(stderr, "Enrolled {} images in {} classes, {} wide and {} high, with preparation {}\n",
             references.set.labels.size(), contents.classes.size(), contents.width, contents.height,
             contents.settings.word("images.preparation"));
}

}  // namespace

Command enroll_command() {
  const auto given = std::make_shared<EnrollArguments>();
  std::vector<Option> options = given->enrolment.options();
  options.push_back({"IMAGES", "An IDX, .npy or CSV file, or a folder with one subfolder a class",
                     &given->images});
  options.push_back({"--out", "The file to save the recogniser in", &given->out, true});
  return {"enroll", "Make a recogniser from labelled images", options,
          [given](const Common& common) { run_enroll(*given, common); }};
}

}  // namespace laserchorus::cli
