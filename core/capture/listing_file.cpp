#include "core/capture/listing_file.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/capture_log/log.h"
#include "core/capture_log/note_fields.h"
#include "core/diagnostics/opencl_errors.h"
#include "core/platform/files.h"
#include "core/report/diagnostic.h"

namespace clwb::capturing {

void fields(auto& field, ChosenLaunch& value) {
    field.ifSet("experiment", value.experiment);
    field.ifSet("reason", value.reason);
    field.ifSet("replay", value.replay);
    field.ifSet("notes", value.notes);
}

/// All but the three long lists.
void fields(auto& field, Listing& value) {
    field("id", value.id);
    field("command", value.command);
    field("layer_loaded", value.layerWasLoaded);
    field("problems", value.problems);
    field("queues", value.queues);
    field("builds", value.builds);
}

namespace {

constexpr std::uint64_t largestListingBytes = std::uint64_t{2} << 30;
/// Times and sizes beyond this are refused, so that no sum of them overflows.
constexpr std::int64_t longestDurationNs = INT64_MAX / static_cast<std::int64_t>(mostLogEntries);
constexpr std::int64_t latestTimeNs = INT64_MAX / 4;

std::string oneLine(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Rows are written without a JSON library, which takes ten times as long for a million launches.
class RowWriter {
public:
    RowWriter(const Listing& listing, std::string& text) : m_listing(listing), m_text(text) {
        for (const std::string& name : listing.names)
            m_quotedNames.push_back(oneLine(name));
    }

    void writeList(const char* key, const std::vector<LogEntry>& entries) {
        m_text += formatted(",\n  \"{}\": [", key);
        for (const LogEntry& entry : entries) {
            m_text += &entry == entries.data() ? "\n    {" : ",\n    {";
            write(entry);
            m_text += '}';
        }
        m_text += entries.empty() ? "]" : "\n  ]";
    }

private:
    void write(const LogEntry& entry) {
        if (entry.kind == EntryKind::FailedCall)
            m_text += R"("call":)" + m_quotedNames[entry.name];
        else if (entry.isTransfer())
            m_text += formatted(R"("kind":"{}","bytes":{})", nameOf(entry.kind), entry.bytes);
        else
            writeLaunch(entry);
        if (entry.kind != EntryKind::FailedCall)
            m_text += formatted(R"(,"queue":{},"state":"{}")", entry.queue, nameOf(entry.state));
        if (entry.error != 0)
            m_text += formatted(R"(,"error":{},"error_name":"{}")", entry.error, openClErrorName(entry.error));
        m_text += formatted(R"(,"called_ns":{})", entry.calledNs);
        if (entry.durationNs != LogEntry::noTime)
            m_text += formatted(R"(,"start_ns":{},"duration_ns":{})", entry.startNs, entry.durationNs);
    }

    void writeLaunch(const LogEntry& entry) {
        const auto writeSizes = [&](const char* key, const auto& sizes) {
            m_text.append(",\"").append(key).append("\":");
            for (std::size_t d = 0; d < entry.dimensions; ++d)
                m_text.append(d == 0 ? "[" : ",").append(std::to_string(sizes[d]));
            m_text += ']';
        };
        m_text += formatted(R"("number":{},"kernel":{})", entry.launch, m_quotedNames[entry.name]);
        writeSizes("global", entry.global);
        if (entry.local[0] != 0)
            writeSizes("local", entry.local);
        if (const auto chosen = m_listing.chosen.find(entry.launch); chosen != m_listing.chosen.end()) {
            const Json members = encode(chosen->second);
            for (const auto& [key, value] : members.items())
                m_text += formatted(R"(,"{}":{})", key, oneLine(value));
        }
    }

    const Listing& m_listing;
    std::string& m_text;
    std::vector<std::string> m_quotedNames;
};

void requireThat(bool holds, const char* complaint) {
    if (!holds)
        throw std::runtime_error(complaint);
}

LogEntry readTimesAndError(const Json& row, EntryKind kind) {
    LogEntry entry{.state = EntryState::Refused, .kind = kind};
    FieldReader field{row};
    field("state", entry.state);
    field("queue", entry.queue);
    field("error", entry.error);
    field("called_ns", entry.calledNs);
    field("start_ns", entry.startNs);
    field("duration_ns", entry.durationNs);
    const auto isTime = [](std::int64_t ns) { return ns >= 0 && ns <= latestTimeNs; };
    requireThat(isTime(entry.calledNs) &&
                    (entry.durationNs == LogEntry::noTime || (isTime(entry.startNs) && isTime(entry.durationNs))),
                "a time is out of range");
    entry.durationNs = std::min(entry.durationNs, longestDurationNs);
    return entry;
}

void readLaunch(const Json& row, Listing& listing) {
    LogEntry entry = readTimesAndError(row, EntryKind::Launch);
    decode(row.at("number"), entry.launch);
    requireThat(listing.launches.empty() || entry.launch > listing.launches.back().launch,
                "the launches are not in the order of their numbers");
    entry.name = listing.indexOfName(row.at("kernel"));
    const Json& global = row.at("global");
    requireThat(!global.empty() && global.size() <= entry.global.size(), "a launch has one to three dimensions");
    entry.dimensions = static_cast<std::uint8_t>(global.size());
    for (std::size_t d = 0; d < entry.dimensions; ++d) {
        decode(global.at(d), entry.global[d]);
        entry.local[d] = row.contains("local") ? decoded<std::uint32_t>(row["local"].at(d)) : 0;
    }
    listing.launches.push_back(entry);
    if (!row.contains("experiment") && !row.contains("reason"))
        return;
    const ChosenLaunch& chosen = listing.chosen[entry.launch] = decoded<ChosenLaunch>(row);
    const std::filesystem::path experiment(chosen.experiment);
    requireThat(experiment.is_relative() && std::ranges::count(experiment, "..") == 0,
                "an experiment lies outside the capture's folder");
}

/// False if the row belongs to none of the long lists.
bool readRow(const std::string& list, const Json& row, Listing& listing) {
    if (list == "launches") {
        readLaunch(row, listing);
    } else if (list == "transfers") {
        LogEntry& entry = listing.transfers.emplace_back(readTimesAndError(row, decoded<EntryKind>(row.at("kind"))));
        requireThat(entry.isTransfer(), "a transfer is of an unknown kind");
        decode(row.at("bytes"), entry.bytes);
    } else if (list == "failed_calls") {
        listing.failedCalls.emplace_back(readTimesAndError(row, EntryKind::FailedCall)).name =
            listing.indexOfName(row.at("call"));
    } else {
        return false;
    }
    requireThat(listing.launches.size() + listing.transfers.size() + listing.failedCalls.size() <= mostLogEntries,
                "it lists more calls than a capture can have");
    return true;
}

void requireKnownFormat(const Json& format) {
    if (format != captureFormat)
        throw std::runtime_error(
            formatted("it has format {}, and this version reads format {}", inQuotes(oneLine(format)), captureFormat));
}

} // namespace

std::string listingText(const Listing& listing) {
    Json head{{"format", captureFormat}};
    head.update(encode(listing));
    if (listing.end)
        head["exit"] = {{"code", listing.end->exitCode}, {"signal", listing.end->signal}};
    std::string text = head.dump(2, ' ', false, Json::error_handler_t::replace);
    text.resize(text.rfind("\n}"));
    RowWriter rows(listing, text);
    rows.writeList("launches", listing.launches);
    rows.writeList("transfers", listing.transfers);
    rows.writeList("failed_calls", listing.failedCalls);
    return std::move(text += "\n}\n");
}

Listing parseCaptureListing(std::string_view text) {
    Listing listing;
    std::string key;
    // Each row is taken as soon as it is parsed, so that no tree of a million launches is ever built.
    const Json head = Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& parsed) {
        using Event = Json::parse_event_t;
        requireThat(static_cast<std::size_t>(depth) <= limits::jsonDepth, "it is nested too deeply");
        if (depth == 1 && event == Event::key)
            key = parsed;
        else if (depth == 1 && event == Event::value && key == "format")
            requireKnownFormat(parsed);
        return depth != 2 || event != Event::object_end || !readRow(key, parsed, listing);
    });
    requireThat(head.contains("format") && head.contains("launches"), "it is not the listing of a capture");
    decode(head, listing);
    if (const auto end = head.find("exit"); end != head.end())
        listing.end = ProcessEnd{decoded<int>(end->at("code")), decoded<int>(end->at("signal"))};
    for (const auto* entries : {&listing.launches, &listing.transfers})
        for (const LogEntry& entry : *entries)
            requireThat(entry.queue < listing.queues.size(), "a command names a queue that is not listed");
    return listing;
}

Listing loadListing(const std::filesystem::path& captureFolder) {
    const std::filesystem::path file = captureFolder / listingFileName;
    try {
        return parseCaptureListing(readFile(file, largestListingBytes));
    } catch (const std::exception& error) {
        refuse(Code::FileError, {}, formatted("cannot read {}: {}", file.string(), error.what()));
    }
}

} // namespace clwb::capturing
