#include "laserchorus/recognition/images.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "laserchorus/engine/random.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {

void LabelledImages::add(const LabelledImages& other, std::size_t image) {
  images.height = other.images.height;
  images.width = other.images.width;
  const std::span<const float> pixels = other.images[image];
  images.pixels.insert(images.pixels.end(), pixels.begin(), pixels.end());
  labels.push_back(other.labels[image]);
}

std::vector<std::string> classes_of(const std::vector<std::string>& labels) {
  const std::set<std::string> distinct(labels.begin(), labels.end());
  std::vector<std::string> classes(distinct.begin(), distinct.end());
  std::ranges::stable_sort(classes, {}, [](const std::string& name) {
    const bool whole_number = name.find_first_not_of("0123456789") == std::string::npos;
    return whole_number ? name.size() : std::string::npos;
  });
  return classes;
}

std::vector<std::uint32_t> class_indices(const std::vector<std::string>& labels,
                                         const std::vector<std::string>& classes) {
  std::map<std::string_view, std::uint32_t> index_of;
  for (const std::string& name : classes) index_of.emplace(name, index_of.size());
  std::vector<std::uint32_t> indices;
  indices.reserve(labels.size());
  for (const std::string& label : labels) {
    const auto found = index_of.find(label);
    if (found == index_of.end()) {
      throw InputError(fmt::format(
          "an image is labelled {:?}, which is no enrolled class; enrol it, or leave it out",
          label));
    }
    indices.push_back(found->second);
  }
  return indices;
}

LabelledImages take_per_class(const LabelledImages& all, std::size_t count, std::size_t skip) {
  LabelledImages taken{.images = {all.images.height, all.images.width}};
  std::map<std::string_view, std::size_t> seen;
  for (std::size_t image = 0; image < all.labels.size(); ++image) {
    const std::size_t place = seen[all.labels[image]]++;
    if (place >= skip && place - skip < count) taken.add(all, image);
  }
  return taken;
}

Split split_by_class(const LabelledImages& all, double share, std::uint64_t seed) {
  std::map<std::string_view, std::vector<std::size_t>> members;
  for (std::size_t image = 0; image < all.labels.size(); ++image) {
    members[all.labels[image]].push_back(image);
  }
  Split split;
  for (auto& [label, images] : members) {
    std::ranges::sort(images, {},
                      [seed](std::size_t image) { return mix_key(mix_key(0, seed), image); });
    const auto wanted = static_cast<std::size_t>(std::round(share * double(images.size())));
    const std::size_t held_out = std::min(std::max<std::size_t>(wanted, 1), images.size() - 1);
    for (std::size_t place = 0; place < images.size(); ++place) {
      (place < held_out ? split.held_out : split.references).add(all, images[place]);
    }
  }
  return split;
}

}  // namespace laserchorus
