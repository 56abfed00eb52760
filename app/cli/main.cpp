#include "app/cli/arguments.h"
#include "app/cli/terminal.h"
#include "core/client/unexpected_failure.h"
#include "core/platform/descriptor.h"

#include <algorithm>

int main(int argc, char** argv) {
    using namespace clwb;
    occupyClosedStreams();
    int exitCode = 0;
    try {
        const cli::Action action = cli::parseArguments(argc, argv);
        exitCode = action();
    } catch (...) {
        // The failure may be that the arguments could not be parsed.
        char** const endOfOwn = std::find(argv, argv + argc, std::string_view("--"));
        const bool asJson = std::count(argv, endOfOwn, std::string_view("--json")) > 0;
        exitCode = cli::printReport(Report::of(currentFailure()), asJson);
    }
    cli::exitIfOutputFailed();
    return exitCode;
}
