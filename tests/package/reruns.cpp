// Runs one Experiment again and again, and prints each report, ended by a zero byte. test_install.py judges them.
#include <clworkbench/clworkbench.h>

#include <iostream>

namespace {

void print(const clworkbench::Report& report) {
    std::cout << report.status() << ' ' << report.passed() << ' ' << report.json() << '\0';
}

} // namespace

int main() {
    using namespace std::chrono_literals;
    clworkbench::Experiment experiment("modes.json");
    print(experiment.setSamples(3).run());
    print(experiment.set("MODE", "1").run());
    print(experiment.set("MODE", "2").setTimeout(300ms).run());
    print(experiment.set("MODE", "0").setTimeout(60s).run());
    print(experiment.setTimeout(0s).run());
    print(experiment.setTimeout(60s).setSamples(static_cast<std::size_t>(-1)).run());
    print(experiment.setSamples(0).setDevice("no such device").run());
    experiment = clworkbench::Experiment("unchecked.json");
    print(experiment.setSamples(0).run());
}
