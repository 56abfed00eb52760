#pragma once

#include "core/capture/running_capture.h"

namespace clwb::cli {

struct CaptureOptions {
    std::string folder;
    capturing::Choice choice;
    std::uint64_t budgetBytes = capturing::defaultBudgetBytes;
    std::vector<std::string> command;
};

/// `clwb capture`. It ends as the command did, or throws a Failure if the command was never started.
int perform(const CaptureOptions& options);

} // namespace clwb::cli
