#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "laserchorus/io/array_header.hpp"
#include "laserchorus/io/input_file.hpp"

namespace laserchorus {

/// An IDX or .npy array, read a range of items at a time. An item is one index of the first axis.
class ArrayFile {
 public:
  enum class Access {
    kInOrder,
    /// In any order and from several threads. A compressed file or a pipe is then held in memory.
    kAnyOrder,
  };

  /// Refuses an empty array, and a header that disagrees with the size of the file.
  ArrayFile(InputFile file, Access access);

  const ArrayHeader& header() const { return header_; }
  const std::vector<std::size_t>& shape() const { return header_.shape; }
  std::size_t items() const { return header_.shape[0]; }
  std::size_t item_size() const { return item_size_; }
  const std::string& name() const { return file_.name(); }
  [[noreturn]] void refuse(std::string_view cause) const { file_.refuse(cause); }

  /// Fills `values` with whole items, from `first_item` on, in C order. For float and double.
  template <typename Real>
  void read(std::size_t first_item, std::span<Real> values);
  /// The same for the elements' bytes, in the file's byte order.
  void read_bytes(std::size_t first_item, std::span<char> bytes);

 private:
  void check_size();
  void fetch(std::size_t offset, std::span<char> bytes);
  void gather_fortran(std::size_t first_item, std::span<char> bytes);
  void refuse_more_data();

  InputFile file_;
  ArrayHeader header_;
  std::size_t data_start_ = 0;
  std::size_t data_bytes_ = 0;
  std::size_t item_size_ = 0;
  std::string held_;
};

}  // namespace laserchorus
