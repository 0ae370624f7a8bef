#pragma once

#include <span>
#include <string>

namespace laserchorus {

/// Divides a file's pixels by their full scale, and refuses data that is plainly on another one.
class PixelScale {
 public:
  /// `usual` goes by the type of the pixels, and `stated` is the user's word, or 0.
  PixelScale(std::string file, double usual, double stated);

  /// Takes the batches in order. A refusal goes by the range of all the pixels so far.
  void apply(std::span<float> pixels);

 private:
  bool is_plausible() const;

  std::string file_;
  float full_scale_;
  bool stated_;
  float lowest_ = 0;
  float highest_ = 0;
};

}  // namespace laserchorus
