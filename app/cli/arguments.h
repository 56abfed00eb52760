#pragma once

#include <functional>

namespace clwb::cli {

/// Does what the command line asks for, and returns the exit code. It may throw a Failure.
using Action = std::function<int()>;

/// Throws a `usage` Failure. For --help and --version, it prints the text and returns an action that does nothing.
Action parseArguments(int argc, char** argv);

} // namespace clwb::cli
