#pragma once

#include <sstream>
#include <string>
#include <vector>

namespace laserchorus {

/// The rows after the header, without their first `skipped` columns.
inline std::vector<double> numbers_after_header(const std::string& csv, std::size_t skipped = 1) {
  std::istringstream lines(csv.substr(csv.find('\n') + 1));
  std::vector<double> numbers;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    std::size_t column = 0;
    for (std::string field; std::getline(fields, field, ',');) {
      if (column++ >= skipped) numbers.push_back(std::stod(field));
    }
  }
  return numbers;
}

}  // namespace laserchorus
