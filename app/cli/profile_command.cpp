#include "app/cli/profile_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/profile/profile_text.h"
#include "core/studies/variant_comparison.h"

#include <nlohmann/json.hpp>

namespace clwb::cli {
namespace {

ProfileRequest profileRequestOf(const ProfileOptions& options) {
    ProfileRequest request{
        .step = options.step, .pass = options.pass, .model = options.model, .takesLanesFromDevice = !options.lanes};
    request.model.lanes = options.lanes.value_or(request.model.lanes);
    return request;
}

std::string profileText(const Profile& profile, const Sources& sources) {
    Table rows(profile.lines.size() + 1);
    for (const ProfileTable::Column& column : tableOf(profile, sources).columns) {
        rows[0].push_back(column.title);
        for (std::size_t line = 0; line < column.cells.size(); ++line)
            rows[line + 1].push_back(column.cells[line].text);
    }
    std::string text = formatted("Profile of {}\n{}\nIn all\n", launchText(profile), tableText(rows));
    for (const std::string& traffic : trafficTexts(profile.traffic))
        text += formatted("  {}\n", traffic);
    text += formatted("  {}\n\n{}\n", counted(profile.flops, "float operation"),
                      profile.findings.empty() ? noFindingsText : "Findings");
    for (const ProfileFinding& finding : profile.findings)
        text += formatted("  {}\n", finding.message);
    return formatted("{}\n{}\n", text, modelText(profile));
}

std::string variantsText(const VariantComparison& comparison) {
    std::string text = tableText(comparison.table());
    for (const ProfiledVariant& variant : comparison.variants) {
        text += formatted("\nFindings of {}\n", variant.name);
        for (const std::string& finding : variant.findings())
            text += formatted("  {}\n", finding);
    }
    text += formatted("\n{}\n", comparison.summary());
    const std::string note = comparison.modelNote();
    return note.empty() ? text : text + note + "\n";
}

/// The values that the first variant has for the names that --versus sets.
std::string nameOfFirstVariant(const Experiment& experiment, const std::vector<std::string>& versus) {
    std::vector<std::string> settings;
    for (const std::string& setting : versus) {
        const std::string name = splitSetting(setting, "--versus needs NAME=VALUE").first;
        const Expr* value = findNamed(experiment.params, name);
        value = value ? value : findNamed(experiment.defines, name);
        settings.push_back(value ? name + "=" + *value : "no " + name);
    }
    return joined(settings);
}

} // namespace

int perform(const ProfileOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const Job base{.device = options.device.selector, .samples = options.samples, .coldCache = options.cold};
    const LoadedJob loaded = loadJob(client, options.file, options.experiment, base, calls);
    if (loaded.failure)
        return printReport(*loaded.failure, options.common.json);

    if (!options.versus.empty()) {
        const std::string name = nameOfFirstVariant(loaded.job.experiment, options.versus);
        ExperimentOptions changed = options.experiment;
        changed.settings.insert(changed.settings.end(), options.versus.begin(), options.versus.end());
        const LoadedJob other = loadJob(client, options.file, changed, base, calls);
        if (other.failure)
            return printReport(*other.failure, options.common.json);
        const VariantComparison comparison =
            compareVariants(client, {VariantJob{name, loaded.job}, VariantJob{joined(options.versus), other.job}},
                            profileRequestOf(options), calls);
        print(options.common.json ? jsonText(toJson(comparison)) : variantsText(comparison));
        return exitCodeOf(comparison.status());
    }

    ProfiledRun run = runAndProfile(client, loaded.job, profileRequestOf(options), calls);
    run.report.diagnostics.insert(run.report.diagnostics.end(), loaded.notes.begin(), loaded.notes.end());
    if (options.common.json) {
        print(jsonText(toJson(run)));
    } else {
        printReport(run.report, false);
        if (run.profile)
            print("\n" + profileText(*run.profile, loaded.job.sources));
    }
    return exitCodeOf(run.report.status);
}

} // namespace clwb::cli
