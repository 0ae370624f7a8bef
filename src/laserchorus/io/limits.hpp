#pragma once

#include <cstddef>
#include <cstdint>

namespace laserchorus {

// What the readers refuse. docs/formats.md lists the same figures.

constexpr std::size_t kMaxTextBytes = std::size_t{64} << 20;
constexpr std::uint64_t kMaxDecompressedBytes = std::uint64_t{8} << 30;
/// Numbers of one input that are held in memory at once.
constexpr std::size_t kMaxHeldValues = std::size_t{1} << 30;
constexpr std::size_t kMaxArrayDimensions = 8;
constexpr std::size_t kMaxCsvColumns = std::size_t{1} << 21;
constexpr std::size_t kMaxCsvFieldBytes = std::size_t{1} << 16;
constexpr std::size_t kMaxEmptyRowsTogether = std::size_t{1} << 21;
constexpr std::size_t kMaxImagePixels = std::size_t{1} << 24;
/// PNG and JPEG may be larger, since they shrink as they are read.
constexpr std::size_t kMaxPicturePixels = std::size_t{1} << 28;
constexpr std::size_t kMaxFolderDepth = 32;
constexpr std::size_t kMaxLabelBytes = 1024;

}  // namespace laserchorus
