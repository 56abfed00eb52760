// Replays the tuner's search on a space whose points have all been measured. usage: bench_search EXPERIMENT CSV [SEEDS]
//
// For each seed it prints two ratios to the space's best time: the best that the search finds in a tenth of the points,
// and the best of as many random points.
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/model/sources.h"
#include "core/platform/files.h"
#include "core/studies/tune_search.h"

#include <algorithm>
#include <iostream>

namespace {

using namespace clwb;

/// Each row has a point's values and its time, which is empty if it did not pass.
std::map<TuneIndices, double> readTimes(const TuneSpace& space, const std::string& csv) {
    std::map<TuneIndices, double> times;
    for (const std::string_view row : splitLines(csv)) {
        const std::vector<std::string> cells = splitAtCommas(row);
        TuneValues values;
        for (std::size_t axis = 0; axis < std::min(cells.size(), space.axes().size()); ++axis)
            values.emplace_back(space.axes()[axis].first, cells[axis]);
        if (const auto point = space.find(values))
            times[*point] = Number::fromText(cells.back()).value_or(HUGE_VAL).real();
    }
    return times;
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv, argv + argc);
    const TuneSpace space = TuneSpace::ofSettings(loadExperiment(arguments.at(1)), 1);
    const std::map<TuneIndices, double> times = readTimes(space, readFile(arguments.at(2)));
    const double fastest = std::ranges::min_element(times, {}, [](const auto& entry) { return entry.second; })->second;
    for (std::uint64_t seed = 0; seed < (argc > 3 ? std::stoul(arguments[3]) : 10); ++seed) {
        TuneSearch search(space, seed);
        std::vector<TuneIndices> shuffled = space.points();
        double guided = HUGE_VAL, random = HUGE_VAL;
        for (std::size_t tried = 0; tried < shuffled.size() / 10; ++tried) {
            const TuneIndices point = search.next().value();
            search.tell(point, times.at(point));
            guided = std::min(guided, times.at(point));
            std::swap(shuffled[tried], shuffled[tried + randomBits(~seed, tried) % (shuffled.size() - tried)]);
            random = std::min(random, times.at(shuffled[tried]));
        }
        std::cout << guided / fastest << ' ' << random / fastest << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
