#include <sys/mman.h>

#include <algorithm>
#include <system_error>

#include "laserchorus/error.hpp"
#include "laserchorus/io/data_set.hpp"
#include "laserchorus/io/recogniser_file.hpp"
#include "laserchorus/io/references.hpp"
#include "laserchorus/recognition/evaluation.hpp"
#include "laserchorus/recognition/preset_choice.hpp"
#include "laserchorus/recognition/straightening.hpp"
#include "python/bindings.hpp"

namespace laserchorus::python {
namespace {

/// Files or folders of images, and the file of their labels. Arrays come as files in memory, so
/// that they meet the very reader and checks that the command's inputs do.
using Source = std::pair<Paths, std::filesystem::path>;

int memory_file() {
  const int descriptor = ::memfd_create("laserchorus", MFD_CLOEXEC);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "a file in memory");
  return descriptor;
}

ImageInput input_from(const Source& source, DataSetPart part) {
  return find_images(source.first, source.second, part);
}

nb::tuple to_arrays(LabelledImages set) {
  Images& images = set.images;
  const std::size_t count = images.count();
  return nb::make_tuple(to_array(std::move(images.pixels), {count, images.height, images.width}),
                        set.labels);
}

/// The rows that `measure` gives for each batch, one after another.
template <class Measure>
nb::object gather_rows(const Job& job, const std::function<ImageReader()>& open,
                       const Measure& measure) {
  Matrix all;
  carry_out(job, [&](const Progress& progress) {
    const auto add = [&](const ImageBatch& batch, const Progress& part) {
      const Matrix rows = measure(batch.images, part);
      all.rows += rows.rows;
      all.columns = rows.columns;
      all.values.insert(all.values.end(), rows.values.begin(), rows.values.end());
    };
    open().for_each_batch(add, progress);
  });
  return to_array(std::move(all.values), {all.rows, all.columns});
}

Control control_named(std::string_view name) {
  using enum Control;
  for (const Control control : {none, row_sums, pixels, linear, rectifier}) {
    if (name == name_of(control)) return control;
  }
  throw InputError("there is no control '" + std::string(name) +
                   "'; give pixels, row sums, linear or rectifier");
}

/// A recogniser with the references that its file holds too.
struct Enrolled {
  Recogniser recogniser;
  LabelledImages references;

  static Enrolled enroll(const References& references, Settings settings, std::string_view control,
                         const Job& job) {
    record_form(references.form, settings);
    return carry_out(job, [&](const Progress& progress) {
      return Enrolled{
          Recogniser::enroll(settings, references.set, progress, control_named(control)),
          references.set};
    });
  }

  static Enrolled restore(InputFile input, Control control) {
    const RecogniserFile file(std::move(input));
    return {Recogniser(file.contents(), control), file.references()};
  }

  std::string bytes() const { return recogniser_bytes(recogniser.contents(), references); }

  ImageReader open(const Source& source) const {
    return open_for(recogniser, input_from(source, DataSetPart::test));
  }

  nb::object scores(const Source& source, const Job& job) const {
    return gather_rows(
        job, [&] { return open(source); }, std::bind_front(&Recogniser::score, &recogniser));
  }

  nb::tuple recognize(const Source& source, const Job& job) const {
    std::vector<Match> matches;
    std::vector<std::string> names;
    const auto add = [&](ImageBatch batch, const Progress& part) {
      std::ranges::copy(recogniser.recognize(batch.images, part), std::back_inserter(matches));
      std::ranges::move(batch.names, std::back_inserter(names));
    };
    carry_out(job, [&](const Progress& progress) { open(source).for_each_batch(add, progress); });
    const auto column = [&]<class T>(T Match::* member) {
      std::vector<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>> values;
      values.reserve(matches.size());
      for (const Match& match : matches) values.push_back(match.*member);
      return to_array(std::move(values));
    };
    nb::list decoded;
    for (const std::string& name : names) {
      decoded.append(nb::steal(PyUnicode_DecodeFSDefault(name.c_str())));
    }
    return nb::make_tuple(decoded, column(&Match::best), column(&Match::score),
                          column(&Match::confident), column(&Match::runner_up),
                          column(&Match::runner_up_score));
  }

  nb::tuple assess(const Source& source, std::string_view kind, double strength, std::uint64_t seed,
                   std::size_t draws, const Job& job) const {
    const ImageNoise noise{image_noise_named(kind), strength, seed};
    validate(noise);
    const std::size_t classes = recogniser.classes().size();
    Confusion confusion(classes);
    const auto add = [&](ImageBatch batch, const Progress& part) {
      require_labels(batch);
      confusion += evaluate(recogniser, {std::move(batch.images), std::move(batch.labels)}, noise,
                            draws, part);
    };
    carry_out(job, [&](const Progress& progress) { open(source).for_each_batch(add, progress); });
    std::vector<std::int64_t> counts(classes * classes);
    for (std::size_t truth = 0; truth < classes; ++truth) {
      for (const auto& [label, count] : confusion.labels_of(truth)) {
        counts[truth * classes + label] = static_cast<std::int64_t>(count);
      }
    }
    return nb::make_tuple(confusion.overall().percent(), confusion.overall().interval_percent(),
                          confusion.worst().percent(),
                          to_array(std::move(counts), {classes, classes}));
  }
};

/// The settings with all filled in that references decide, short of the decision rule.
Settings settled_by(const References& references, Settings settings) {
  record_form(references.form, settings);
  return with_straightening_decided(std::move(settings), references.set);
}

nb::object signatures(const Settings& settled, const Source& source, const Job& job) {
  const ImageForm form = form_from(settled);
  const SignatureMeter meter(settled, form.height, form.width);
  const auto open = [&] {
    return ImageReader(input_from(source, DataSetPart::test).files,
                       {settled.number("images.full_scale"), settled.flag("images.transposed")},
                       form);
  };
  return gather_rows(job, open, [&](const Images& images, const Progress& part) {
    return meter.measure_all(images, Role::test, part);
  });
}

void bind_references(nb::module_& module) {
  const auto read = [](References* self, const Source& source, bool test_part,
                       const Settings& settings, std::size_t per_class) {
    const DataSetPart part = test_part ? DataSetPart::test : DataSetPart::training;
    const nb::gil_scoped_release released;
    new (self) References(read_references(input_from(source, part), settings, per_class));
  };
  nb::class_<References>(module, "References")
      .def("__init__", read)
      .def("best_preset",
           [](const References& self) { return choose_preset(self.set.labels.size()).name; })
      .def("take_arrays", [](References& self) { return to_arrays(std::move(self.set)); })
      .def("settle", &settled_by, nb::call_guard<nb::gil_scoped_release>());
  module.def("sample", [](bool test_part) {
    DataSet sample = built_in_sample();
    return to_arrays(std::move(test_part ? sample.test : sample.training));
  });
}

}  // namespace

void bind_recognition(nb::module_& module) {
  bind_references(module);
  module.def("memory_file", &memory_file);
  module.def("signatures", &signatures);
  module.def("signature_length", [](const Settings& settled) {
    const ImageForm form = form_from(settled);
    return SignatureMeter(settled, form.height, form.width).length();
  });

  nb::class_<Enrolled>(module, "Enrolled")
      .def_static("enroll", &Enrolled::enroll)
      .def_static("load",
                  [](const std::filesystem::path& path) {
                    return Enrolled::restore(InputFile(path), Control::none);
                  })
      .def_static("from_bytes",
                  [](const nb::bytes& bytes, std::string_view control) {
                    return Enrolled::restore(InputFile("the pickle", {bytes.c_str(), bytes.size()}),
                                             control_named(control));
                  })
      .def("to_bytes",
           [](const Enrolled& self) {
             const std::string bytes = self.bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("save",
           [](const Enrolled& self, const std::filesystem::path& path) {
             OutputFile file(path);
             file.write(self.bytes());
             file.sync();
             file.commit();
           })
      .def("settings", [](const Enrolled& self) { return self.recogniser.contents().settings; })
      .def("classes", [](const Enrolled& self) { return self.recogniser.classes(); })
      .def("reference_classes",
           [](const Enrolled& self) {
             return to_array(class_indices(self.references.labels, self.recogniser.classes()));
           })
      .def("scores", &Enrolled::scores)
      .def("recognize", &Enrolled::recognize)
      .def("assess", &Enrolled::assess);
}

}  // namespace laserchorus::python
