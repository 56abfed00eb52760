#include "core/plan/simulation.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>

namespace clwb {
namespace {

// A vector add of 2^20 takes Oclgrind 3 s and 670 MB.
constexpr double mostItems = 1 << 20;
constexpr double mostBytes = 12 << 20;
constexpr double mostFlops = 1 << 22;

/// How many times the simulator's limit it is, and in what.
std::pair<double, std::string> loadOf(const Plan& plan) {
    double items = 0, bytes = 0, flops = 0;
    for (const PlannedBuffer& buffer : plan.buffers)
        bytes += buffer.ownsMemory() ? static_cast<double>(buffer.sizeBytes()) : 0;
    for (const PlannedStep& step : plan.steps) {
        double own = step.global.empty() ? 0 : 1;
        for (const std::uint64_t size : step.global)
            own *= static_cast<double>(size);
        items += own * static_cast<double>(step.times);
        flops += step.flops.value_or(0) * static_cast<double>(step.times);
    }
    const auto whole = [](double value) { return static_cast<std::uint64_t>(std::min(value, 1e18)); };
    return std::max({std::pair(items / mostItems, formatted("{} work-items, of at most {}", grouped(whole(items)),
                                                            grouped(whole(mostItems)))),
                     std::pair(bytes / mostBytes, formatted("{} of buffers, of at most {}", bytesText(whole(bytes)),
                                                            bytesText(whole(mostBytes)))),
                     std::pair(flops / mostFlops, formatted("{} flops, of at most {}", grouped(whole(flops)),
                                                            grouped(whole(mostFlops))))});
}

/// Halves, again and again, the largest plain param whose halving lightens the load. Empty if that never makes it fit.
std::vector<std::string> smallerParams(const Experiment& original, const Target& target, double load) {
    Experiment experiment = original;
    while (load > 1) {
        std::optional<std::tuple<Int128, double, std::size_t>> best;
        for (std::size_t i = 0; i < experiment.params.size(); ++i) {
            const Number value = Number::fromText(trimmed(experiment.params[i].second)).value_or(0);
            if (value.integer() < 2 || (best && value.integer() <= std::get<0>(*best)))
                continue;
            Experiment trial = experiment;
            trial.params[i].second = Number(value.integer() / 2).text();
            try {
                if (const double lighter = loadOf(makePlan(trial, target)).first; lighter < load)
                    best = {value.integer(), lighter, i};
            } catch (const Failure&) {
                // Another param may do.
            }
        }
        if (!best)
            return {};
        experiment.params[std::get<2>(*best)].second = Number(std::get<0>(*best) / 2).text();
        load = std::get<1>(*best);
    }
    std::vector<std::string> settings;
    for (std::size_t i = 0; i < experiment.params.size(); ++i)
        if (experiment.params[i] != original.params[i])
            settings.push_back(experiment.params[i].first + "=" + experiment.params[i].second);
    return settings;
}

} // namespace

void checkFitsSimulator(const Experiment& experiment, const Target& target) {
    const Plan plan = makePlan(experiment, target);
    const auto [load, what] = loadOf(plan);
    if (load <= 1)
        return;
    Experiment plain = experiment; // so that a param such as 1 << 24 can be halved too
    for (auto& [name, text] : plain.params)
        if (Expression::parse(text).names(Expression::Kind::Name).empty())
            text = plan.scope.values.at(name).text();
    const std::vector<std::string> settings = smallerParams(plain, target, load);
    throw Failure(Status::Invalid,
                  {.code = Code::TooLarge,
                   .message = formatted("this is too large for the simulator, with {}: {}", what,
                                        settings.empty() ? "make the sizes smaller" : "set " + joined(settings)),
                   .pointer = "/params",
                   .detail = joined(settings, " ")});
}

std::vector<std::uint64_t> realisticLocalSize(const std::vector<std::uint64_t>& global) {
    std::vector<std::uint64_t> local;
    for (const std::uint64_t size : global) {
        std::uint64_t items = global.size() == 1 ? 128 : global.size() == 2 ? 16 : 4;
        while (size % items != 0)
            --items;
        local.push_back(global.size() == 1 && items == 1 && size <= 4096 ? size : items);
    }
    return local;
}

} // namespace clwb
