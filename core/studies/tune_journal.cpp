#include "core/studies/tune_journal.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/model/experiment_json.h"
#include "core/platform/files.h"
#include "core/protocol/version.h"

#include <nlohmann/json.hpp>

#include <fstream>

namespace clwb {

TuneJournal::TuneJournal(const Job& job, const Tuning& prepared) {
    const DeviceSummary& device = prepared.devices.front();
    constexpr std::size_t mostJournals = 100;
    Experiment measured = job.experiment;
    measured.title = measured.description = "";
    measured.tune.clear();
    measured.constraints.clear();
    std::string key =
        formatted("{}\n{}\n{} {}\n{}\n{}\n{}", productVersion(), device.label() + " " + device.driverVersion,
                  job.samples.value_or(0), job.coldCache, experimentText(measured), job.sources.wholeText(),
                  job.sources.reference.value_or(SourceFile()).text);
    // The untuned verdict is the only sign here of a change in the files that a Python reference reads.
    key += formatted("\n{} {}", prepared.step.value_or(SIZE_MAX), nameOf(prepared.untuned.status));
    for (const DataFile& file : job.data)
        key += "\n" + file.key;
    try {
        m_file = cacheFolder("tuning") / formatted("{:016x}.jsonl", hashText(key));
        pruneFolder(m_file.parent_path(), 1, mostJournals);
    } catch (const std::runtime_error&) {
        m_file.clear();
    }
}

std::vector<TunePoint> TuneJournal::read() const {
    std::vector<TunePoint> points;
    std::ifstream file(m_file);
    for (std::string line; std::getline(file, line);) {
        try {
            const Json entry = Json::parse(line);
            points.push_back({.values = entry.at("values").get<TuneValues>(),
                              .run = summaryFromJson(entry.at("run")),
                              .wasDropped = entry.at("dropped"),
                              .isResumed = true,
                              .atSeconds = entry.at("at_seconds"),
                              .device = entry.at("device")});
        } catch (const std::exception&) {
            continue; // a crash may have cut a line short
        }
    }
    return points;
}

/// Each entry begins a line, so that it is whole even after one that was cut short.
void TuneJournal::add(const TunePoint& point) const {
    const Json entry{{"values", point.values},
                     {"run", toJson(point.run)},
                     {"dropped", point.wasDropped},
                     {"at_seconds", point.atSeconds},
                     {"device", point.device}};
    std::ofstream(m_file, std::ios::app) << "\n" + entry.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void TuneJournal::remove() const {
    std::error_code ignored;
    std::filesystem::remove(m_file, ignored);
}

} // namespace clwb
