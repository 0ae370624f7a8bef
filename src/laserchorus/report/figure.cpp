#include "laserchorus/report/figure.hpp"

#include <fmt/core.h>

#include <future>

#include "laserchorus/error.hpp"
#include "laserchorus/io/csv_writer.hpp"
#include "laserchorus/io/output_file.hpp"
#include "laserchorus/report/gnuplot.hpp"
#include "laserchorus/report/layout.hpp"

namespace laserchorus {
namespace {

std::optional<std::string> draw(const FigureScript& script, std::string_view terminal) {
  return run_gnuplot(
      fmt::format("set encoding utf8\nset terminal {} noenhanced background 'white'\n{}", terminal,
                  script.commands));
}

std::optional<std::string> draw_svg(const FigureScript& script) {
  auto svg =
      draw(script, fmt::format("svg size {},{} font 'Arial,13'", script.width, script.height));
  // Viewers would otherwise blur the cells of maps and the pixels of images.
  if (svg) svg->insert(svg->find("<svg") + 4, " style=\"image-rendering:pixelated\"");
  return svg;
}

std::optional<std::string> draw_pdf(const FigureScript& script) {
  constexpr double kPixelsPerInch = 96;
  return draw(script, fmt::format("pdfcairo size {}in,{}in font 'Arial,13' fontscale 0.53 "
                                  "linewidth 1.3",
                                  script.width / kPixelsPerInch, script.height / kPixelsPerInch));
}

std::optional<std::string> draw_png(const FigureScript& script) {
  return draw(script, fmt::format("pngcairo size {},{} font 'Arial,13' fontscale 1.42 linewidth 2 "
                                  "pointscale 2",
                                  2 * script.width, 2 * script.height));
}

}  // namespace

void check_figure_path(const std::filesystem::path& path) {
  const auto extension = path.extension();
  if (extension != ".svg" && extension != ".pdf" && extension != ".png") {
    throw InputError(
        fmt::format("{}: a figure's name must end in .svg, .pdf or .png", path.string()));
  }
}

bool write_figure(const Figure& figure, const std::filesystem::path& path) {
  check_figure_path(path);
  const FigureScript script = figure_script(figure);
  const auto bytes = path.extension() == ".svg"   ? draw_svg(script)
                     : path.extension() == ".pdf" ? draw_pdf(script)
                                                  : draw_png(script);
  if (bytes) write_file(path, *bytes);
  return bytes.has_value();
}

std::optional<std::string> figure_svg(const Figure& figure) {
  return draw_svg(figure_script(figure));
}

std::optional<std::string> write_figure_files(const Figure& figure,
                                              const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (std::size_t plot = 0; plot < figure.plots.size(); ++plot) {
    const std::string part = figure.plots.size() > 1 ? fmt::format("-{}", plot + 1) : "";
    write_file(folder / (figure.name + part + ".csv"), to_csv(figure.plots[plot].data));
  }
  const FigureScript script = figure_script(figure);
  auto drawing_pdf = std::async(std::launch::async, draw_pdf, std::cref(script));
  auto svg = draw_svg(script);
  if (svg) write_file(folder / (figure.name + ".svg"), *svg);
  if (const auto pdf = drawing_pdf.get()) write_file(folder / (figure.name + ".pdf"), *pdf);
  return svg;
}

}  // namespace laserchorus
