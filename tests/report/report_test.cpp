#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>

#include "laserchorus/report/page.hpp"
#include "laserchorus/report/panels.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

namespace laserchorus {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Plot rate_plot() {
  return {.data = {{"noise", "rate", "low", "high", "reading"},
                   {{0.1, 99.0, 98.0, 100.0, "ours"},
                    {0.5, 90.0, 87.0, 93.0, "ours"},
                    {0.1, 97.0, 97.0, 97.0, "floor"},
                    {0.5, 88.0, 88.0, 88.0, "floor"}}},
          .mark = Mark::kCurves,
          .x = {"noise"},
          .y = {"rate", "Rate (%)"},
          .low = "low",
          .high = "high",
          .series = {"reading"},
          .baseline = "floor"};
}

Figure figure_of(Plot plot) {
  return {.name = "rates", .caption = "Rates", .plots = {std::move(plot)}};
}

TEST(Figure, IsWrittenAsSvgPdfAndCsv) {
  const ScratchFolder folder;
  ASSERT_TRUE(write_figure_files(figure_of(rate_plot()), folder / "figures"));
  EXPECT_THAT(file_contents(folder / "figures/rates.svg"), HasSubstr("Rate (%)"));
  EXPECT_THAT(file_contents(folder / "figures/rates.pdf"), StartsWith("%PDF"));
  EXPECT_THAT(file_contents(folder / "figures/rates.csv"),
              StartsWith("noise,rate,low,high,reading\n0.1,99,98,100,ours\n"));
}

TEST(Figure, TakesItsFormatFromItsName) {
  const ScratchFolder folder;
  ASSERT_TRUE(write_figure(figure_of(rate_plot()), folder / "a.png"));
  EXPECT_THAT(file_contents(folder / "a.png"), StartsWith("\x89PNG"));
  EXPECT_THAT(refusal([] { check_figure_path("a.gif"); }), HasSubstr("a.gif: "));
}

TEST(Figure, DrawsEmptyConstantAndMissingData) {
  for (const Mark mark : {Mark::kLines, Mark::kDots, Mark::kHeatMap}) {
    for (const auto& rows : std::vector<std::vector<std::vector<Cell>>>{
             {}, {{1.0, 0.0, 3.0}}, {{1.0, double{NAN}, double{NAN}}, {2.0, HUGE_VAL, -1.0}}}) {
      const Plot plot{{{"a", "b", "c"}, rows}, mark, {"a"}, {"b", "", true}, {"c"}};
      EXPECT_THAT(figure_svg(figure_of(plot)).value(), HasSubstr("</svg>"));
    }
  }
}

TEST(Figure, ShowsUsersTextAsItIs) {
  const ScratchFolder folder;
  const std::string command = "`touch " + (folder / "ran").string() + "`";
  Plot map{{{"true", "given", "count"}}, Mark::kHeatMap, {"true", command}, {"given"}, {"count"}};
  Plot bars{{{"name", "rate"}}, Mark::kPoints, {"name"}, {"rate"}, {}, "", "", {"name"}};
  for (const char* name : {"<b>", "a,\"b\"", "50%s", "x_1^2", "@m\\", "it's", "a\nb", "é&#x"}) {
    map.data.rows.push_back({name, name, 1.0});
    bars.data.rows.push_back({name, 1.0});
  }
  const std::string svg = figure_svg({.plots = {map, bars}}).value();
  for (const char* shown :
       {"&lt;b>", "a,\"b\"", "50%s", "x_1^2", "@m\\<", "it's", "a b", "é&amp;"}) {
    EXPECT_THAT(svg, HasSubstr(shown));
  }
  EXPECT_THAT(svg, HasSubstr(command));
  EXPECT_THAT(svg, Not(HasSubstr("<b>")));
  EXPECT_EQ(folder.entry_count(), 0);
}

TEST(Panels, ShareTheirScales) {
  Plot plot = rate_plot();
  plot.panels = {"noise", "ε = "};
  const std::vector<Panel> panels = panels_of(plot);
  ASSERT_EQ(panels.size(), 2U);
  EXPECT_EQ(panels[1].title, "ε = 0.5");
  EXPECT_LT(panels[0].y.min, 87);
  EXPECT_GT(panels[1].y.max, 100);
}

TEST(Panels, ThinALongTraceButKeepItsPeak) {
  Plot plot{{{"t", "a"}}, Mark::kLines, {"t"}, {"a"}};
  for (int step = 0; step < 100000; ++step) {
    plot.data.rows.push_back({double(step), step == 54321 ? 9.0 : 1.0});
  }
  const std::vector<PlotPoint> points = panels_of(plot)[0].series[0].points;
  EXPECT_LT(points.size(), 5000U);
  EXPECT_THAT(points, testing::Contains(testing::Field(&PlotPoint::y, 9.0)));
}

TEST(Page, HoldsItsFiguresAndEscapesText) {
  const ScratchFolder folder;
  const Page page{"<b>",
                  {Paragraph{"<b>"}, Listing{"<b>", "<b>"}, Bullets{{"<b>"}},
                   Table{{"<b>"}, {{"<b>"}}}, figure_of(rate_plot())}};
  ASSERT_TRUE(write_page(page, folder / "page.html"));
  const std::string html = file_contents(folder / "page.html");
  EXPECT_THAT(html, HasSubstr("src=\"data:image/svg+xml,"));
  EXPECT_THAT(html, HasSubstr("<td>&#60;b&#62;</td>"));
  EXPECT_THAT(html, Not(HasSubstr("<b>")));
  EXPECT_EQ(folder.entry_count(), 1);
}

TEST(Page, KeepsTheNumbersWithoutGnuplot) {
  const ScratchFolder folder;
  const std::string path = std::getenv("PATH");
  setenv("PATH", folder.path().c_str(), 1);
  const bool drawn =
      write_page({"", {figure_of(rate_plot())}}, folder / "page.html", folder.path());
  setenv("PATH", path.c_str(), 1);
  EXPECT_FALSE(drawn);
  EXPECT_THAT(file_contents(folder / "rates.csv"), HasSubstr("0.5,90,87,93,ours"));
  EXPECT_THAT(file_contents(folder / "page.html"), HasSubstr("gnuplot is not installed"));
  EXPECT_THAT(file_contents(folder / "page.html"), HasSubstr("<td>93</td>"));
}

}  // namespace
}  // namespace laserchorus
