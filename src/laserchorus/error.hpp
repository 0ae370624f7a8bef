#pragma once

#include <stdexcept>

namespace laserchorus {

/// A fault that the user can mend. The message is one line that names the file or the key, the
/// offending value and the remedy. Every other exception is a failure of the system or a bug.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace laserchorus
