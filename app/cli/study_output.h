#pragma once

#include "app/cli/terminal.h"
#include "core/base/format.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace clwb::cli {

template <class Study>
void showStage(const Study& study) {
    showProgress(formatted("{:3.0f}% {}", 100 * std::min(1.0, study.fraction), study.stage));
}

/// Prints a Tuning or a SizeSweep, and returns the exit code. One that has no points is never printed as CSV.
template <class Study>
int printStudy(const Study& study, bool asJson, bool asCsv) {
    showProgress({});
    if (asJson) {
        print(jsonText(toJson(study)));
    } else if (asCsv && !study.points.empty()) {
        print(study.csv());
    } else {
        if (!study.devices.empty())
            print(study.devices.front().label() + study.devices.front().onHost() + "\n\n");
        if (!study.points.empty())
            print(formatted("{}\n{}\n", tableText(study.table()), study.findings()));
        for (const Diagnostic& diagnostic : study.diagnostics)
            print(diagnosticText(diagnostic));
    }
    return exitCodeOf(study.status);
}

} // namespace clwb::cli
