#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "laserchorus/io/table.hpp"
#include "laserchorus/report/figure.hpp"

namespace laserchorus {

struct Heading {
  std::string text;
};

struct Paragraph {
  std::string text;
};

struct Bullets {
  std::vector<std::string> items;
};

/// Fixed-width text, such as settings, folded away under its title.
struct Listing {
  std::string title;
  std::string text;
};

/// A table's cell that starts with one of these is tinted to match.
inline constexpr std::string_view kMetSign = "✓";
inline constexpr std::string_view kNotMetSign = "✗";

/// Every text is shown as it is, never as markup.
struct Page {
  std::string title;
  std::vector<std::variant<Heading, Paragraph, Bullets, Listing, Table, Figure>> blocks;
};

/// Writes one self-contained HTML file. If `figure_folder` is given, each figure also goes there
/// as SVG, PDF and CSV. False if gnuplot is missing: the page then holds numbers for figures.
[[nodiscard]] bool write_page(const Page& page, const std::filesystem::path& path,
                              const std::filesystem::path& figure_folder = {});

}  // namespace laserchorus
