#include "app/cli/memory_command.h"

#include "app/cli/connection.h"
#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/base/wording.h"

#include <nlohmann/json.hpp>

namespace clwb::cli {
namespace {

std::string studyText(const MemoryStudy& study) {
    std::vector<std::vector<std::string>> rows{{"Size"}};
    for (const Strategy strategy : allStrategies)
        rows[0].emplace_back(titleOf(strategy));
    std::string problems;
    for (const MemoryPoint& point : study.points) {
        if (point.strategy == allStrategies.front())
            rows.push_back({bytesText(point.bytes)});
        rows.back().push_back(!point.isGood() ? "–"
                                              : durationText(static_cast<double>(point.tripNs)) +
                                                    (study.bestFor(point.bytes) == &point ? " *" : ""));
        if (!point.isGood() && !point.isUnsupported) // which the findings say once
            problems += formatted("{} at {}: {}\n", titleOf(point.strategy), bytesText(point.bytes), point.problem);
    }
    for (const Diagnostic& diagnostic : study.diagnostics)
        problems += diagnosticText(diagnostic);
    if (study.points.empty() || study.devices.empty())
        return problems;
    return formatted("{}\nThe whole trip: create, data in, kernel, result out. * marks the fastest.\n\n{}\n{}\n{}",
                     study.devices.front().label(), tableText(rows), study.findings(), problems);
}

} // namespace

int perform(const MemoryOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    MemoryStudy study;
    const auto start = std::chrono::steady_clock::now();
    const std::vector<MemoryRequest> requests = MemoryStudy::requests(options.device.selector, options.largestBytes);
    for (const MemoryRequest& request : requests) {
        showProgress(formatted("{} of {}: {} at {}", study.points.size() + 1, requests.size(),
                               titleOf(request.strategy), bytesText(request.bytes)));
        if (!study.add(request, client.measureMemory(request, calls.after(std::chrono::steady_clock::now() - start))))
            break;
    }
    showProgress({});
    if (options.common.json)
        print(jsonText(toJson(study)));
    else
        print(options.csv && !study.points.empty() ? study.csv() : studyText(study));
    return exitCodeOf(study.status);
}

} // namespace clwb::cli
