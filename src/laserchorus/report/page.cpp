#include "laserchorus/report/page.hpp"

#include <fmt/core.h>

#include "laserchorus/embedded.hpp"
#include "laserchorus/io/output_file.hpp"
#include "laserchorus/report/panels.hpp"

namespace laserchorus {
namespace {

LASERCHORUS_EMBEDDED(page_style)

constexpr std::size_t kMostRowsForAFigure = 200;

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("&<>\"").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += fmt::format("&#{};", int(letter));
    }
  }
  return escaped;
}

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, html_text(text));
}

/// As an image, an SVG can run no script, and its ids cannot clash with another's.
std::string svg_address(std::string_view svg) {
  std::string address = "data:image/svg+xml,";
  for (const char letter : svg) {
    if (std::string_view("%#&\"<>\t\n").find(letter) == std::string_view::npos) {
      address += letter;
    } else {
      address += fmt::format("%{:02X}", int(letter));
    }
  }
  return address;
}

class BlockWriter {
 public:
  explicit BlockWriter(std::filesystem::path figure_folder) : folder_(std::move(figure_folder)) {}

  bool drew_all() const { return drew_all_; }

  std::string operator()(const Heading& heading) const { return element("h2", heading.text); }

  std::string operator()(const Paragraph& paragraph) const { return element("p", paragraph.text); }

  std::string operator()(const Bullets& bullets) const {
    std::string html = "<ul>\n";
    for (const std::string& item : bullets.items) html += element("li", item);
    return html + "</ul>\n";
  }

  std::string operator()(const Listing& listing) const {
    return "<details>" + element("summary", listing.title) + element("pre", listing.text) +
           "</details>\n";
  }

  std::string operator()(const Table& table) const {
    std::string html = "<div class=\"table\"><table>\n<tr>";
    for (const std::string& column : table.columns) html += element("th", column);
    for (const auto& row : table.rows) {
      html += "</tr>\n<tr>";
      for (const Cell& cell : row) {
        const std::string text = readable(cell);
        const char* tint = text.starts_with(kMetSign)      ? " class=\"met\""
                           : text.starts_with(kNotMetSign) ? " class=\"not-met\""
                                                           : "";
        html += fmt::format("<td{}>{}</td>", tint, html_text(text));
      }
    }
    return html + "</tr>\n</table></div>\n";
  }

  std::string operator()(const Figure& figure) {
    const auto svg = folder_.empty() ? figure_svg(figure) : write_figure_files(figure, folder_);
    drew_all_ = drew_all_ && svg;
    const std::string body = svg ? fmt::format("<img alt=\"{}\" src=\"{}\">\n",
                                               html_text(figure.caption), svg_address(*svg))
                                 : numbers_instead(figure);
    return "<figure>\n" + body + element("figcaption", figure.caption) + "</figure>\n";
  }

 private:
  std::string numbers_instead(const Figure& figure) const {
    std::string html = element("p", kGnuplotMissing);
    for (const Plot& plot : figure.plots) {
      if (plot.data.rows.size() <= kMostRowsForAFigure) html += (*this)(plot.data);
    }
    return html;
  }

  std::filesystem::path folder_;
  bool drew_all_ = true;
};

}  // namespace

bool write_page(const Page& page, const std::filesystem::path& path,
                const std::filesystem::path& figure_folder) {
  std::string html = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "{}<style>\n{}</style>\n</head>\n<body>\n{}",
      element("title", page.title), page_style(), element("h1", page.title));
  BlockWriter writer(figure_folder);
  for (const auto& block : page.blocks) html += std::visit(writer, block);
  write_file(path, html + "</body>\n</html>\n");
  return writer.drew_all();
}

}  // namespace laserchorus
