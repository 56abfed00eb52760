#include "app/cli/arguments.h"
#include "app/cli/terminal.h"

#include <algorithm>

int main(int argc, char** argv) {
    using namespace clwb;
    try {
        const cli::Action action = cli::parseArguments(argc, argv);
        return action();
    } catch (const Failure& failure) {
        // The failure may be that the arguments could not be parsed.
        const bool asJson = std::count(argv, argv + argc, std::string_view("--json")) > 0;
        return cli::printReport(Report::of(failure), asJson);
    }
}
