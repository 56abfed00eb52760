#pragma once

#include <string_view>

namespace clwb {

/// Starts the name of a data file that holds another run's results, and is none of the user's.
constexpr std::string_view earlierResultsPrefix = "the earlier ";

} // namespace clwb
