#include "core/studies/variant_comparison.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/profile/profile_text.h"
#include "core/report/roofline.h"
#include "core/report/statistics.h"
#include "core/report/verdict.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace clwb {
namespace {

ProfiledVariant profileVariant(Client& client, const VariantJob& variant, const ProfileRequest& request,
                               CallOptions options) {
    if (options.stop.stop_requested())
        return {variant.name, {{.status = Status::Cancelled}, {}}, {}};
    if (options.progress)
        options.progress = [&variant, tell = options.progress](Progress progress) {
            progress.stage += " for " + variant.name;
            tell(progress);
        };
    ProfiledVariant profiled{variant.name, runAndProfile(client, variant.job, request, options), {}};
    if (profiled.run.profile)
        if (const CodeReply compiled = client.compile(variant.job, options); compiled.code)
            profiled.registers = registersIn(*compiled.code, profiled.run.profile->kernel);
    return profiled;
}

const KernelTiming* profiledTimingOf(const ProfiledRun& run) {
    if (!run.profile)
        return nullptr;
    const auto timing = std::ranges::find(run.report.kernels, run.profile->at.step, &KernelTiming::step);
    return timing != run.report.kernels.end() && timing->medianNs ? &*timing : nullptr;
}

/// One of the means that a line may have.
struct LineMeasure {
    const char* name;
    std::optional<double> LineProfile::*value;
    std::string (*text)(double);
};
constexpr std::array lineMeasures{LineMeasure{"sectors for each request", &LineProfile::sectorsPerRequest, meanText},
                                  LineMeasure{"bank ways", &LineProfile::bankWays, meanText},
                                  LineMeasure{"divergence", &LineProfile::divergence, percentText}};

constexpr const char* noneText = "none";

std::string worstText(const Profile& profile, const LineMeasure& measure) {
    const auto worst = std::ranges::max_element(profile.lines, {}, measure.value);
    if (worst == profile.lines.end() || !(*worst.*measure.value))
        return {};
    if (*(*worst.*measure.value) == 0)
        return noneText;
    return formatted("{} at {}", measure.text(*(*worst.*measure.value)), placeText(profile, worst->file, worst->line));
}

/// Adds a row for each line and measure that the two profiles differ in.
void addDifferingLines(const Profile& first, const Profile& second, Table& table) {
    for (const LineProfile& line : first.lines) {
        const auto other = std::ranges::find_if(
            second.lines, [&](const LineProfile& each) { return each.line == line.line && each.file == line.file; });
        for (const LineMeasure& measure : lineMeasures) {
            if (other == second.lines.end() || !(line.*measure.value) || !(*other.*measure.value))
                continue;
            const std::string before = measure.text(*(line.*measure.value)),
                              after = measure.text(*(*other.*measure.value));
            if (before != after)
                table.push_back(
                    {"L" + placeText(first, line.file, line.line).substr(1) + ": " + measure.name, before, after});
        }
    }
}

/// Nothing unless both variants succeeded and were timed.
std::optional<SpeedUp> speedUpOf(const VariantComparison& comparison) {
    const auto before = kernelTimeOf(comparison.variants[0].run.report),
               after = kernelTimeOf(comparison.variants[1].run.report);
    if (exitCodeOf(comparison.status()) != 0 || !before || !after)
        return std::nullopt;
    return SpeedUp(*before, *after);
}

std::uint64_t executionsOf(const Profile& profile) {
    std::uint64_t executions = 0;
    for (const LineProfile& line : profile.lines)
        executions += line.executions;
    return executions;
}

/// Names the count that the faster variant lowers most, and says so if that is far too little for its speed-up.
std::string reasonText(const Profile& slower, const Profile& faster, double speedUp) {
    const auto ratio = [](std::uint64_t more, std::uint64_t fewer) {
        return fewer == 0 ? 1 : static_cast<double>(more) / static_cast<double>(fewer);
    };
    const auto [gain, name] =
        std::max({std::pair(ratio(executionsOf(slower), executionsOf(faster)), std::string_view("executions of lines")),
                  std::pair(ratio(slower.sectors, faster.sectors), std::string_view("sectors")),
                  std::pair(ratio(slower.bankWays, faster.bankWays), std::string_view("bank ways"))});
    if (gain < 1.05)
        return " The counts do not explain that.";
    return formatted(" The faster one needs {:.1f}× fewer {}{}.", gain, name,
                     gain < speedUp / 2 ? ", which is too little to explain that" : "");
}

Json jsonOfVariant(const ProfiledVariant& variant) {
    Json json = toJson(variant.run);
    json["variant"] = variant.name;
    json["registers"] = variant.registers.empty() ? Json() : Json(variant.registers);
    return json;
}

} // namespace

/// A line of the resources reads "k: 32 registers, 0 bytes spill stores, 4 KiB of local memory".
std::string registersIn(const CompiledCode& code, const std::string& kernel) {
    std::vector<std::string> facts;
    for (std::string_view line : code.resources) {
        if (!line.starts_with(kernel + ": "))
            continue;
        for (line.remove_prefix(kernel.size() + 2); !line.empty();) {
            const std::string_view fact = line.substr(0, line.find(", "));
            if (fact.ends_with(" registers") || fact.find(" spill") != fact.npos)
                facts.emplace_back(fact);
            line.remove_prefix(std::min(line.size(), fact.size() + 2));
        }
    }
    return joined(facts);
}

std::vector<std::string> ProfiledVariant::findings() const {
    std::vector<std::string> sentences;
    for (const Diagnostic& diagnostic : run.report.diagnostics)
        if (diagnostic.severity == Severity::Error)
            sentences.push_back((diagnostic.file.empty() ? "" : diagnostic.place() + ": ") + diagnostic.message);
    if (!run.profile)
        return sentences.empty() ? std::vector<std::string>{"It was not profiled."} : sentences;
    std::ranges::transform(run.profile->findings, std::back_inserter(sentences), &ProfileFinding::message);
    if (sentences.empty())
        sentences.emplace_back(noFindingsText);
    return sentences;
}

Status VariantComparison::status() const {
    const Status first = variants[0].run.report.status, second = variants[1].run.report.status;
    return exitCodeOf(first) == 0 && exitCodeOf(second) != 0 ? second : first;
}

Table VariantComparison::table() const {
    Table table{{"", variants[0].name, variants[1].name}};
    const auto add = [&](const std::string& name, const std::function<std::string(const ProfiledVariant&)>& textOf) {
        std::vector<std::string> row{name, textOf(variants[0]), textOf(variants[1])};
        if ((!row[1].empty() && row[1] != noneText) || (!row[2].empty() && row[2] != noneText))
            table.push_back(std::move(row));
    };
    const auto addCount = [&](const std::string& name, const std::function<std::string(const Profile&)>& textOf) {
        add(name,
            [&](const ProfiledVariant& variant) { return variant.run.profile ? textOf(*variant.run.profile) : ""; });
    };
    const auto addBytes = [&](const char* name, std::uint64_t Traffic::*bytes) {
        addCount(name, [&](const Profile& profile) {
            return profile.traffic.*bytes > 0 ? bytesText(profile.traffic.*bytes) : "";
        });
    };

    add("Verdict", [](const ProfiledVariant& variant) { return verdictOf(variant.run.report).headline; });
    add("Time", [](const ProfiledVariant& variant) {
        const auto time = kernelTimeOf(variant.run.report);
        return time ? timeText(*time) : "";
    });
    add("Time of the profiled launch", [](const ProfiledVariant& variant) {
        const KernelTiming* timing = profiledTimingOf(variant.run);
        return timing && (variant.run.report.kernels.size() > 1 || timing->launches > 1)
                   ? durationText(static_cast<double>(*timing->medianNs))
                   : "";
    });
    add("Rate", [](const ProfiledVariant& variant) {
        const KernelTiming* timing = profiledTimingOf(variant.run);
        return timing ? joined(ratesOf(*timing)) : "";
    });
    addCount("Launch", [](const Profile& profile) { return profile.label; });
    addCount("Work-groups", [](const Profile& profile) {
        return formatted("{} of {}{}", grouped(profile.groups), groupSizeText(profile),
                         profile.choseLocalSize ? " (the driver may choose others)" : "");
    });
    addCount("Work-groups counted", [](const Profile& profile) {
        return profile.groupsCounted < profile.groups ? grouped(profile.groupsCounted) : "";
    });
    addCount("Local memory of a group", [](const Profile& profile) {
        const bool usesLocalMemory = profile.traffic.localRead + profile.traffic.localWritten > 0;
        return usesLocalMemory && profile.localBytes == 0 ? "the driver does not tell" : bytesText(profile.localBytes);
    });
    add("Registers", [](const ProfiledVariant& variant) -> std::string {
        return variant.run.profile && variant.registers.empty() ? "the driver does not tell" : variant.registers;
    });
    addCount("Executions of lines", [](const Profile& profile) { return grouped(executionsOf(profile)); });
    addCount("Float operations",
             [](const Profile& profile) { return profile.flops > 0 ? grouped(profile.flops) : ""; });
    addBytes("Global memory read", &Traffic::globalRead);
    addBytes("Global memory written", &Traffic::globalWritten);
    addBytes("Constant memory read", &Traffic::constantRead);
    addBytes("Local memory read", &Traffic::localRead);
    addBytes("Local memory written", &Traffic::localWritten);
    for (const bool isLocal : {false, true})
        addCount(isLocal ? "Bank ways in all" : "Sectors in all", [isLocal](const Profile& profile) {
            const std::uint64_t total = isLocal ? profile.bankWays : profile.sectors;
            return total > 0 ? grouped(total) : "";
        });
    for (const LineMeasure& measure : lineMeasures)
        addCount(formatted("Most {}", measure.name),
                 [&](const Profile& profile) { return worstText(profile, measure); });
    if (haveSameSources && variants[0].run.profile && variants[1].run.profile)
        addDifferingLines(*variants[0].run.profile, *variants[1].run.profile, table);
    return table;
}

std::string VariantComparison::summary() const {
    if (exitCodeOf(status()) != 0)
        return "The speeds are not compared, since a variant did not succeed.";
    const auto speedUp = speedUpOf(*this);
    if (!speedUp)
        return "The speeds are not compared, since a variant was not timed.";
    const DeviceSummary& device = variants[1].run.report.devices.front();
    const std::size_t faster = speedUp->ratio > 1 ? 1 : 0;
    const std::optional<Profile>&ofSlower = variants[1 - faster].run.profile, &ofFaster = variants[faster].run.profile;
    return formatted("On {}{}, {}: {}.{}", device.name, device.onHost(), variants[1].name,
                     speedUp->text(variants[0].name),
                     speedUp->isReal() && ofSlower && ofFaster
                         ? reasonText(*ofSlower, *ofFaster, std::max(speedUp->ratio, 1 / speedUp->ratio))
                         : "");
}

std::string VariantComparison::modelNote() const {
    for (const ProfiledVariant& variant : variants)
        if (variant.run.profile)
            return modelText(*variant.run.profile, "The rows below the registers");
    return {};
}

VariantComparison compareVariants(Client& client, const std::array<VariantJob, 2>& jobs, const ProfileRequest& request,
                                  const CallOptions& options) {
    const Sources &first = jobs[0].job.sources, &second = jobs[1].job.sources;
    VariantComparison comparison{.haveSameSources = first.files == second.files && first.headers == second.headers};
    for (std::size_t i = 0; i < jobs.size(); ++i)
        comparison.variants[i] = profileVariant(client, jobs[i], request, options);
    return comparison;
}

Json toJson(const VariantComparison& comparison) {
    Json json = jsonOfVariant(comparison.variants[0]);
    json["status"] = nameOf(comparison.status());
    json["versus"] = jsonOfVariant(comparison.variants[1]);
    const auto speedUp = speedUpOf(comparison);
    json["versus"]["speed_up"] = speedUp ? Json(speedUp->ratio) : Json();
    return json;
}

} // namespace clwb
