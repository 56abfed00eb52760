#pragma once

namespace clwb {

/// Answers requests on standard input and output, and ends the process when its input closes, even while a kernel runs.
[[noreturn]] void serve();

} // namespace clwb
