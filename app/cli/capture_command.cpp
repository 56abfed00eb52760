#include "app/cli/capture_command.h"

#include "app/cli/connection.h"
#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/capture/layer_environment.h"
#include "core/platform/foreground_process.h"

#include <algorithm>

namespace clwb::cli {
namespace {

using namespace capturing;

/// Standard output is the application's alone.
void sayOfCapture(const std::string& sentence) {
    printAside("clwb capture: " + sentence + "\n");
}

void summarizeCapture(const Listing& listing, const std::string& folder) {
    constexpr std::size_t mostNamed = 10;
    std::vector<std::string> remarks;
    for (const LogEntry& launch : listing.launches) {
        const auto chosen = listing.chosen.find(launch.launch);
        if (chosen == listing.chosen.end())
            continue;
        const std::string subject = formatted("launch {} of {}", launch.launch, listing.names[launch.name]);
        if (!chosen->second.reason.empty())
            remarks.push_back(subject + " is not kept: " + chosen->second.reason);
        else if (!chosen->second.notes.empty())
            remarks.push_back(subject + ": " + joined(chosen->second.notes, " "));
    }
    if (remarks.size() > mostNamed) {
        remarks[mostNamed] = formatted("the listing has remarks on {} more", remarks.size() - mostNamed);
        remarks.resize(mostNamed + 1);
    }
    std::ranges::for_each(remarks, sayOfCapture);
    std::ranges::for_each(listing.problems, sayOfCapture);
    if (const auto interruption = interruptionText(listing))
        sayOfCapture(*interruption);
    // Where all went well, a script gets only what the application wrote.
    if (isTerminal(StandardStream::Error) && !listing.launches.empty())
        sayOfCapture(formatted("{} in {}", countsText(listing), folder));
}

ProcessEnd runApplication(const std::vector<std::string>& command, const Environment& environment,
                          RunningCapture* capture) {
    constexpr std::chrono::milliseconds interval{10};
    std::optional<ForegroundProcess> application;
    try {
        application.emplace(command, environment);
    } catch (const std::runtime_error& error) {
        refuse(Code::Usage, {}, formatted("cannot start {}: {}", inQuotes(command.front()), error.what()));
    }
    if (capture)
        capture->log().header().application = application->id();
    for (;;) {
        if (const auto end = application->waitFor(interval))
            return *end;
        if (capture)
            capture->follow();
    }
}

} // namespace

int perform(const CaptureOptions& options) {
    const std::filesystem::path layer = findLayer();
    prepareCaptureFolder(options.folder);
    std::optional<RunningCapture> capture;
    Environment environment;
    try {
        capture.emplace(options.folder, options.choice, options.budgetBytes);
        environment = environmentForCapture(layer, capture->log().folder());
    } catch (const std::runtime_error& error) {
        capture.reset();
        sayOfCapture(formatted("capturing failed, so the application runs without it: {}", error.what()));
    }
    const ProcessEnd end = runApplication(options.command, environment, capture ? &*capture : nullptr);
    try {
        if (capture) {
            auto [client, calls] = connect({});
            calls.progress = [](const Progress& progress) { showProgress("clwb capture: " + progress.stage); };
            const Listing listing = capture->finish(options.command, end, client, calls);
            showProgress({});
            summarizeCapture(listing, options.folder);
        }
    } catch (const std::exception& error) {
        showProgress({});
        sayOfCapture(formatted("capturing failed: {}", error.what()));
    }
    capture.reset();
    return endLike(end);
}

} // namespace clwb::cli
