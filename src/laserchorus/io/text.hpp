#pragma once

#include <string>
#include <string_view>

namespace laserchorus {

/// `text` with its control characters spelled out, so that it stays on one line of a terminal.
std::string printable(std::string_view text);

/// A short, printable piece of a user's file in quotes, for a message.
std::string excerpt(std::string_view text);

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text);

}  // namespace laserchorus
