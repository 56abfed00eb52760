#include "core/studies/tuning.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/data/csv.h"
#include "core/report/common_fields.h"
#include "core/report/verdict.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace clwb {
namespace {

Json jsonOf(const TunePoint& point) {
    Json json{{"values", valuesJson(point.values)}};
    json.update(toJson(point.run));
    json["confirmed"] = point.isConfirmed;
    json["dropped"] = point.wasDropped;
    json["resumed"] = point.isResumed;
    json["at_seconds"] = point.atSeconds;
    json["device"] = point.device;
    return json;
}

std::vector<std::string> namesOfAxes(const Tuning& tuning, std::initializer_list<std::string> more) {
    std::vector<std::string> cells;
    for (const auto& axis : tuning.axes)
        cells.push_back(axis.first);
    cells.insert(cells.end(), more);
    return cells;
}

std::vector<std::string> cellsOf(const TunePoint& point, std::initializer_list<std::string> more) {
    std::vector<std::string> cells;
    for (const auto& value : point.values)
        cells.push_back(value.second);
    cells.insert(cells.end(), more);
    return cells;
}

} // namespace

std::vector<std::size_t> Tuning::ranking() const {
    std::vector<std::size_t> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) {
        const TunePoint& point = points[index];
        return point.run.counts() ? std::pair(point.isConfirmed ? 0 : 1, point.run.time->medianNs) : std::pair(2, 0.0);
    });
    return order;
}

const TunePoint* Tuning::best() const {
    const TunePoint* first = points.empty() ? nullptr : &points[ranking().front()];
    return first && first->run.counts() ? first : nullptr;
}

std::vector<double> Tuning::influences() const {
    std::vector<double> shares;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        std::map<Expr, std::pair<double, double>> sumsAndCounts;
        double sum = 0, squares = 0, count = 0;
        for (const TunePoint& point : points) {
            if (!point.run.counts())
                continue;
            const double logarithm = std::log(point.run.time->medianNs);
            auto& [groupSum, groupCount] = sumsAndCounts[point.values[axis].second];
            groupSum += logarithm;
            ++groupCount;
            sum += logarithm;
            squares += logarithm * logarithm;
            ++count;
        }
        double within = squares;
        for (const auto& [value, group] : sumsAndCounts)
            within -= group.first * group.first / group.second;
        // An axis with many values would explain some variance by chance, so each variance is per degree of freedom.
        const double groups = static_cast<double>(sumsAndCounts.size()),
                     total = squares - sum * sum / std::max(1.0, count);
        shares.push_back(count > groups && total > 1e-9
                             ? std::clamp(1 - within / (count - groups) / (total / (count - 1)), 0.0, 1.0)
                             : 0);
    }
    return shares;
}

Table Tuning::table() const {
    Table rows{namesOfAxes(*this, {"Verdict", "Time", "Rate", "Note"})};
    for (const std::size_t index : ranking()) {
        const TunePoint& point = points[index];
        const RunSummary& run = point.run;
        rows.push_back(
            cellsOf(point, {run.headline(), run.counts() ? run.timeText() : "", run.counts() ? run.rateText() : "",
                            !run.counts()       ? run.problem
                            : point.isConfirmed ? "measured again"
                            : point.wasDropped  ? "dropped as slow"
                                                : ""}));
    }
    return rows;
}

std::string Tuning::findings() const {
    if (points.empty())
        return {};
    const auto failed = std::ranges::count_if(points, [](const TunePoint& point) { return !point.run.counts(); });
    std::string text = "No point passed, so there is no best.";
    if (const TunePoint* winner = best()) {
        text = formatted("{}: {} at {}", winner->isConfirmed ? "Best" : "Fastest so far", valuesText(winner->values),
                         winner->run.timeText());
        const bool isUneven = std::ranges::any_of(points, [&](const TunePoint& point) {
            const auto isFar = [](double a, double b) { return std::abs(a - b) > 0.1 * std::max(a, b); };
            return point.run.counts() && (isFar(point.run.bytes, winner->run.bytes) ||
                                          isFar(point.run.flops.value_or(0), winner->run.flops.value_or(0)));
        });
        text += isUneven            ? ". But the points do different amounts of work, so compare their rates."
                : winner->isUntuned ? ", as the experiment has it."
                : untuned.counts()
                    ? "; " + SpeedUp(*untuned.time, *winner->run.time).text("the untuned experiment") + "."
                    : formatted(". The untuned experiment ends as {}.", inQuotes(lowered(untuned.headline())));
        if (const auto order = ranking(); order.size() > 1 && points[order[1]].isConfirmed &&
                                          points[order[1]].run.counts() &&
                                          !SpeedUp(*points[order[1]].run.time, *winner->run.time).isReal())
            text += formatted(" {} is as good, within the noise.", valuesText(points[order[1]].values));
    }
    text += formatted(" Tried {} of {}{}{}.", grouped(points.size()),
                      gridSize < 1e15 ? grouped(static_cast<std::uint64_t>(gridSize)) : formatted("{:.3g}", gridSize),
                      isGuided && static_cast<double>(points.size()) < gridSize ? ", by a guided search" : "",
                      failed > 0 ? formatted("; {} did not pass", failed) : "");
    if (const auto resumed = std::ranges::count(points, true, &TunePoint::isResumed); resumed > 0)
        text += formatted(" {} of them came from an unfinished sweep.", resumed);
    if (const std::vector<double> shares = influences(); shares.size() > 1 && std::ranges::max(shares) >= 0.2)
        text += formatted(" {} matters most.",
                          axes[static_cast<std::size_t>(std::ranges::max_element(shares) - shares.begin())].first);
    return text + (comparesWithUntuned ? " The experiment expects nothing, so points were compared with its untuned "
                                         "result, which may itself be wrong."
                                       : "");
}

std::string Tuning::csv() const {
    std::string text =
        csvLine(namesOfAxes(*this, {"status", "median_ns", "deviation_ns", "samples", "confirmed", "problem"}));
    for (const TunePoint& point : points) {
        const auto& time = point.run.time;
        text += csvLine(cellsOf(point, {nameOf(point.run.status), time ? formatted("{:.0f}", time->medianNs) : "",
                                        time ? formatted("{:.0f}", time->deviationNs) : "",
                                        std::to_string(time ? time->samples : 0), point.isConfirmed ? "true" : "false",
                                        point.run.problem}));
    }
    return text;
}

Json valuesJson(const TuneValues& values) {
    Json json = Json::object();
    for (const auto& [name, text] : values) {
        const auto number = Number::fromText(text);
        json[name] = number && std::isfinite(number->real()) ? encodeNumber(*number) : Json(text);
    }
    return json;
}

Json toJson(const Tuning& tuning) {
    Json json{{"format", 1},
              {"status", nameOf(tuning.status)},
              {"devices", encode(tuning.devices)},
              {"diagnostics", encode(tuning.diagnostics)},
              {"baseline", tuning.comparesWithUntuned ? "the untuned result" : "the host"},
              {"search", tuning.isGuided ? "random" : "grid"},
              {"grid_size", tuning.gridSize},
              {"step", encode(tuning.step)},
              {"untuned", toJson(tuning.untuned)},
              {"points", Json::array()},
              {"best", tuning.best() ? jsonOf(*tuning.best()) : Json()}};
    for (const TunePoint& point : tuning.points)
        json["points"].push_back(jsonOf(point));
    json["influence"] = Json::object();
    for (std::size_t axis = 0; const double share : tuning.influences())
        json["influence"][tuning.axes[axis++].first] = share;
    return json;
}

} // namespace clwb
