#pragma once

#include <string_view>

/// Defines `symbol()`, which gives the bytes of a file that `laserchorus_embed` built in.
#define LASERCHORUS_EMBEDDED(symbol)                                    \
  extern "C" const char laserchorus_##symbol##_bytes[];                 \
  extern "C" const unsigned long laserchorus_##symbol##_size;           \
  inline std::string_view symbol() {                                    \
    return {laserchorus_##symbol##_bytes, laserchorus_##symbol##_size}; \
  }
