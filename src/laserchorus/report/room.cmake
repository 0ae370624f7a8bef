target_sources(laserchorus PRIVATE
  src/laserchorus/report/analysis_figures.cpp
  src/laserchorus/report/assessment_page.cpp
  src/laserchorus/report/figure.cpp
  src/laserchorus/report/gnuplot.cpp
  src/laserchorus/report/layout.cpp
  src/laserchorus/report/marks.cpp
  src/laserchorus/report/page.cpp
  src/laserchorus/report/panels.cpp
  src/laserchorus/report/paper_figures.cpp
  src/laserchorus/report/paper_report.cpp)
laserchorus_embed(page_style ${PROJECT_SOURCE_DIR}/src/laserchorus/report/page.css)
