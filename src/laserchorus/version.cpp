#include "laserchorus/version.hpp"

namespace laserchorus {

std::string_view version() {
  return LASERCHORUS_VERSION;
}

}  // namespace laserchorus
