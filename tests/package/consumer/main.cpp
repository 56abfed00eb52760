#include <clworkbench/clworkbench.h>

#include <iostream>

// usage: check FILE [NAME VALUE]...
int main(int argc, char** argv) {
    clworkbench::Experiment experiment(argc > 1 ? argv[1] : "experiment.json");
    experiment.setDevice("cpu").setSamples(5).setTimeout(std::chrono::seconds(60));
    for (int i = 2; i + 1 < argc; i += 2)
        experiment.set(argv[i], argv[i + 1]);

    const clworkbench::Report report = experiment.run();
    std::cout << report.verdict() << '\n';
    for (const auto& diagnostic : report.diagnostics())
        std::cout << diagnostic.severity << ' ' << diagnostic.code << ": " << diagnostic.message << '\n';
    for (const auto& result : report.results())
        std::cout << result.name << ": " << result.mismatches << " of " << result.compared << " differ\n";
    for (const auto& kernel : report.kernels())
        if (kernel.median)
            std::cout << kernel.name << ": " << kernel.median->count() << " ns\n";
    return report.exitCode();
}
