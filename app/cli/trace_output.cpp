#include "app/cli/trace_output.h"

#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/replay/wording.h"
#include "core/report/json_fields.h"

#include <algorithm>
#include <set>
#include <utility>

namespace clwb::cli {
namespace {

Json shownValueJson(const ShownValue& value) {
    if (value.parts.empty() && value.state != ShownValue::State::Set)
        return nullptr;
    if (value.parts.empty())
        return value.number ? encodeNumber(*value.number) : Json(value.text);
    Json parts = value.kind == ValueType::Kind::Record ? Json::object() : Json::array();
    for (const ShownValue& part : value.parts) {
        if (parts.is_object())
            parts[part.name] = shownValueJson(part);
        else
            parts.push_back(shownValueJson(part));
    }
    return parts;
}

Json accessJson(const ShownAccess& access) {
    Json json{{"kind", access.writes ? "write" : "read"}, {"memory", access.memory},       {"index", access.index},
              {"value", shownValueJson(access.value)},    {"space", nameOf(access.space)}, {"place", access.place}};
    if (access.isAtomic)
        json["atomic"] = true;
    if (access.isRefused)
        json["invalid"] = true;
    return json;
}

bool isKernelEntry(const ShownStep& step) {
    return step.kind == SiteKind::Entry && step.depth == 0;
}

/// Adds a step to the entry of its statement, which has several steps if it calls the user's functions.
void addToEntry(Json& entry, const ShownStep& step) {
    for (const ShownValue& value : step.values)
        entry["values"][value.path] = shownValueJson(value);
    Json& accesses = entry["accesses"];
    for (const ShownAccess& access : step.accesses) {
        const auto isWrite = [](const Json& other) { return other["kind"] == "write"; };
        accesses.insert(access.writes ? accesses.end() : std::find_if(accesses.begin(), accesses.end(), isWrite),
                        accessJson(access));
    }
    if (step.condition)
        entry["condition"] = *step.condition;
    if (step.result)
        entry["result"] = shownValueJson(*step.result);
    for (const std::string& fault : step.faults)
        entry["faults"].push_back(fault);
}

/// The entry of the statement that begins at `first`, with what it did after each of its calls.
Json entryJson(const Replay& replay, Moment first, const ShownStep& step) {
    Json entry{{"number", replay.numberOf(first)}, {"file", step.place.file},  {"line", step.place.line},
               {"function", step.function},        {"values", Json::object()}, {"accesses", Json::array()}};
    addToEntry(entry, step);
    bool wroteElement = first == replay.watchedWrite();
    for (auto part = replay.resumptionAfter(first); part; part = replay.resumptionAfter(*part)) {
        addToEntry(entry, replay.stepAt(*part));
        wroteElement = wroteElement || part == replay.watchedWrite();
    }
    if (wroteElement)
        entry["wrote_element"] = true;
    return entry;
}

/// Prints them as it goes, one to a line, since a trace may have millions.
void printEntries(const Replay& replay) {
    constexpr std::size_t chunkBytes = 1 << 16;
    const std::size_t item = replay.start().item;
    std::set<std::size_t> depthsWithEntry;
    std::string text;
    for (Moment moment{item, 0}; moment.step < replay.stepCount(item); ++moment.step) {
        const ShownStep step = replay.stepAt(moment);
        // A later part may begin within a call, and then the caller's statement has only its Resumption.
        if (isKernelEntry(step) || (step.kind == SiteKind::Resumption && depthsWithEntry.contains(step.depth)))
            continue;
        text += depthsWithEntry.empty() ? "\n    " : ",\n    ";
        text += entryJson(replay, moment, step).dump(-1, ' ', false, Json::error_handler_t::replace);
        depthsWithEntry.insert(step.depth);
        if (text.size() >= chunkBytes)
            print(std::exchange(text, {}));
    }
    print(text + "\n  ");
}

Json lastWriteJson(const LastWrite& write, const std::string& element) {
    return {{"step", write.at ? Json(write.at->step) : Json()},
            {"pass", write.at ? Json(write.at->pass) : Json()},
            {"items", write.items},
            {"certain", !write.mayHaveMissedWrites && !write.mayNotHaveWritten && !write.plainRunDiffers &&
                            write.itemsWithFaults == 0},
            {"message", lastWriteText(element, write)}};
}

Json comparisonJson(const Recording& recording) {
    if (!recording.comparison)
        return nullptr;
    Json first;
    if (const auto& difference = recording.comparison->first)
        first = {{"buffer", difference->buffer},
                 {"index", difference->index},
                 {"recorded", encodeNumber(difference->recorded)},
                 {"plain", encodeNumber(difference->plain)}};
    return {{"compared", recording.comparison->compared},
            {"different", recording.comparison->different},
            {"first_difference", first},
            {"message", comparisonText(recording)}};
}

/// The lines of the user's files, without their indentation and cut to the width of a column.
class SourceExcerpts {
public:
    explicit SourceExcerpts(const Sources& sources) {
        for (const auto* files : {&sources.files, &sources.headers})
            for (const SourceFile& file : *files)
                m_lines[file.name] = splitLines(file.text);
    }

    std::string at(const SourceLine& place) const {
        const auto file = m_lines.find(place.file);
        if (file == m_lines.end() || place.line < 1 || static_cast<std::size_t>(place.line) > file->second.size())
            return {};
        std::string text(trimmed(file->second[static_cast<std::size_t>(place.line - 1)]));
        std::ranges::replace(text, '\t', ' ');
        std::size_t width = 56;
        if (text.size() <= width)
            return text;
        while (width > 0 && (text[width] & 0xc0) == 0x80) // not within a UTF-8 character
            --width;
        return text.substr(0, width) + "…";
    }

private:
    std::map<std::string, std::vector<std::string_view>> m_lines;
};

/// Whether the text lists this step: all of a short trace, and else those near its ends, its faults and the write.
bool isListed(const Replay& replay, Moment moment) {
    constexpr std::uint64_t shortTrace = 100, nearby = 15;
    const std::size_t count = replay.stepCount(moment.item);
    const recording_layout::SliceHeader& header = replay.recording().items[moment.item].header;
    const std::uint64_t number = replay.numberOf(moment);
    const auto isNear = [&](std::uint64_t other) {
        return other > 0 && number + nearby >= other && number <= other + nearby;
    };
    return count <= shortTrace || moment.step < nearby || moment.step + nearby >= count || isNear(header.watchedStep) ||
           std::ranges::any_of(header.findingSteps, isNear);
}

std::string stepListing(const Replay& replay, const std::string& element, const Sources& sources) {
    const SourceExcerpts excerpts(sources);
    const std::size_t item = replay.start().item;
    const std::optional<Moment> watched = replay.watchedWrite();
    std::vector<std::vector<std::string>> rows;
    std::string faults;
    std::size_t skipped = 0;
    for (Moment moment{item, 0}; moment.step < replay.stepCount(item); ++moment.step) {
        if (!isListed(replay, moment)) {
            ++skipped;
            continue;
        }
        if (skipped > 0)
            rows.push_back({"…", "", counted(std::exchange(skipped, 0), "step") + " left out; --json has them all"});
        const ShownStep step = replay.stepAt(moment);
        const std::string place = formatted("{}:{}", step.place.file, step.place.line);
        std::string values = step.text();
        for (const std::string& fault : step.faults)
            faults += formatted("{}: at step {}: {}\n", place, replay.numberOf(moment), fault);
        if (!step.faults.empty())
            values += values.empty() ? "← see below" : "   ← see below";
        if (moment == watched)
            values += "   ← the last write to " + element;
        if (step.kind != SiteKind::Resumption || !values.empty())
            rows.push_back({std::to_string(replay.numberOf(moment)), place,
                            std::string(2 * step.depth, ' ') + excerpts.at(step.place), values});
    }
    return tableText(rows) + (faults.empty() ? "" : "\n" + faults);
}

/// What is missing from the recording, and the flags that would get it.
std::string missingStepsText(const Replay& replay, const std::string& element) {
    const Recording& recording = replay.recording();
    const std::size_t item = replay.start().item;
    std::string text = extentText(recording, item);
    if (text.empty())
        return text;
    const RecordedItem& recorded = recording.items[item];
    if (recorded.header.watchedStep > 0 && !replay.watchedWrite())
        text += formatted(" It wrote {0} at step {1}: to see that, add --from-step {1}.", element,
                          recorded.header.watchedStep);
    else if (recorded.isCut())
        text += formatted(" For the next part, add --from-step {}.", replay.numberOf({item, replay.stepCount(item)}));
    if (recorded.isCut() && recording.items.size() > 1)
        text += " With --only-item, more of it fits.";
    return text + "\n";
}

/// The keys that the report gains. The last is the trace, without its entries.
Json recordingJson(const DebugOutcome& outcome, const std::string& element) {
    Json json{{"item", nullptr},
              {"step", nullptr},
              {"pass", nullptr},
              {"last_write", outcome.lastWrite ? lastWriteJson(*outcome.lastWrite, element) : Json()},
              {"comparison", nullptr},
              {"item_steps", nullptr},
              {"trace_is_whole", false},
              {"arguments", Json::object()},
              {"trace", Json::array()}};
    if (!outcome.replay || outcome.replay->recording().items.empty())
        return json;
    const Recording& recording = outcome.replay->recording();
    const std::size_t item = outcome.replay->start().item;
    json["item"] = recording.item;
    json["step"] = recording.launch.at.step;
    json["pass"] = recording.launch.at.pass;
    json["comparison"] = comparisonJson(recording);
    json["item_steps"] = recording.items[item].header.steps;
    json["trace_is_whole"] = extentText(recording, item).empty();
    if (const ShownStep first = outcome.replay->stepAt({item, 0}); isKernelEntry(first))
        for (const ShownValue& value : first.values)
            json["arguments"][value.path] = shownValueJson(value);
    return json;
}

} // namespace

void printWithTrace(Json report, const DebugOutcome& outcome, const std::string& element) {
    report.update(recordingJson(outcome, element));
    const std::string text = jsonText(report);
    const std::size_t endOfTrace = text.rfind(']');
    print(text.substr(0, endOfTrace));
    if (outcome.replay)
        printEntries(*outcome.replay);
    print(text.substr(endOfTrace));
}

std::string traceText(const DebugOutcome& outcome, const std::string& element, const Sources& sources) {
    std::string text = outcome.lastWrite ? "\n" + lastWriteText(element, *outcome.lastWrite) + "\n" : "";
    if (!outcome.replay)
        return text;
    const Replay& replay = *outcome.replay;
    const RecordedLaunch& launch = replay.recording().launch;
    text +=
        formatted("\nWork-item {} in {}{}\n", itemText(replay.recording().item, launch.dimensions),
                  launch.passes > 1 ? formatted("pass {} of ", launch.at.pass) : "", experimentStepText(launch.label));
    return text + stepListing(replay, element, sources) + "\n" + missingStepsText(replay, element) +
           comparisonText(replay.recording()) + "\n";
}

} // namespace clwb::cli
