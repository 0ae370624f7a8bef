#include "laserchorus/io/json.hpp"

#include <nlohmann/json.hpp>

namespace laserchorus {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Cell& cell) {
  return std::visit([](const auto& value) { return Json(value); }, cell);
}

Json json_of(const std::vector<Cell>& cells) {
  Json list = Json::array();
  for (const Cell& cell : cells) list.push_back(json_of(cell));
  return list;
}

Json json_of(const Table& table) {
  Json list = Json::array();
  for (const std::vector<Cell>& row : table.rows) {
    Json& record = list.emplace_back();
    for (std::size_t column = 0; column < row.size(); ++column) {
      record[table.columns[column]] = json_of(row[column]);
    }
  }
  return list;
}

}  // namespace

std::string to_json(const JsonObject& object) {
  Json document = Json::object();
  for (const auto& [key, value] : object) {
    document[key] = std::visit([](const auto& content) { return json_of(content); }, value);
  }
  return document.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace laserchorus
