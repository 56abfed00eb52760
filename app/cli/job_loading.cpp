#include "app/cli/job_loading.h"

#include "core/authoring/edits.h"
#include "core/authoring/propose.h"
#include "core/base/format.h"
#include "core/base/wording.h"

namespace clwb::cli {
namespace {

namespace fs = std::filesystem;

bool isExperiment(const fs::path& file) {
    return lowered(file.extension().string()) == ".json";
}

/// Settings that name no param of the proposal become defines, so it may take a second build.
void propose(Client& client, const Invocation& invocation, LoadedJob& loaded, const FileReader& read,
             const CallOptions& options) {
    Job& job = loaded.job;
    job.sources = collectSources(job.experiment, read);
    Report built = client.check(job, options);
    const auto define = [&](const std::function<bool(const std::string&)>& wanted) {
        const std::size_t before = job.experiment.defines.size();
        for (const std::string& setting : invocation.settings)
            if (const auto entry = splitSetting(setting, "--set needs NAME=VALUE");
                wanted(entry.first) && !findNamed(job.experiment.defines, entry.first))
                job.experiment.defines.push_back(entry);
        if (job.experiment.defines.size() > before)
            built = client.check(job, options);
    };
    if (built.status != Status::Built || built.build->kernels.empty()) {
        define([](const std::string&) { return true; });
    } else {
        Experiment trial = job.experiment;
        const KernelSignature* named = findKernel(built.build->kernels, invocation.kernel);
        proposeExperiment(trial, named ? *named : built.build->kernels.front(), built.build->records,
                          job.sources.wholeText());
        define([&](const std::string& name) { return !findNamed(trial.params, name); });
    }
    if (built.status != Status::Built) {
        loaded.failure = built;
        return;
    }
    const KernelSignature& kernel = chooseKernel(*built.build, invocation.kernel);
    proposeExperiment(job.experiment, kernel, built.build->records, job.sources.wholeText());
    if (const std::size_t kernels = built.build->kernels.size(); kernels > 1 && invocation.kernel.empty())
        loaded.notes.push_back(
            {Severity::Note, Code::Usage,
             formatted("this is {}, the first of {} kernels: choose another with --kernel", kernel.name, kernels)});
}

} // namespace

std::pair<std::string, std::string> splitSetting(const std::string& setting, const char* usage) {
    const auto equals = setting.find('=');
    if (equals == std::string::npos)
        refuse(Code::Usage, {}, formatted("{}, not {}", usage, inQuotes(setting)));
    return {std::string(trimmed(setting.substr(0, equals))), setting.substr(equals + 1)};
}

Job buildJob(const Invocation& invocation) {
    Job job{.experiment = {.sources = {invocation.file}, .options = invocation.options}, .device = invocation.device};
    if (std::error_code ignored; !fs::exists(invocation.file, ignored))
        refuse({}, formatted("the source {} does not exist", inQuotes(invocation.file)));
    if (isExperiment(invocation.file))
        refuse(Code::Usage, {},
               formatted("{} is an experiment: use 'clwb run', or name its kernel file", inQuotes(invocation.file)));
    job.sources = collectSources(job.experiment, diskReader({}));
    return job;
}

LoadedJob loadJob(Client& client, const Invocation& invocation, const std::string& file, const CallOptions& options) {
    const bool isBare = isKernelFile(file) || (invocation.verb == Verb::New && !isExperiment(file));
    const fs::path folder = isBare ? fs::path() : fs::path(file).parent_path();
    LoadedJob loaded{.job = {.device = invocation.device,
                             .samples = invocation.samples,
                             .coldCache = invocation.cold,
                             .sanitize = invocation.sanitize},
                     .files = {file}};
    const FileReader read = [&](const fs::path& name) {
        loaded.files.insert(folder / name);
        return diskReader(folder)(name);
    };
    Experiment& experiment = loaded.job.experiment;
    try {
        experiment = isBare ? Experiment{.sources = {file}} : loadExperiment(file);
        experiment.options = trimmed(experiment.options + " " + invocation.options);
        if (isBare)
            propose(client, invocation, loaded, read, options);
        else if (!invocation.kernel.empty())
            refuse(Code::Usage, {}, "--kernel is for a kernel file; an experiment's steps name their own");
        for (const std::string& setting : loaded.failure ? std::vector<std::string>() : invocation.settings) {
            const auto [name, value] = splitSetting(setting, "--set needs NAME=VALUE");
            experiment.set(name, value);
        }
        loaded.job.sources = collectSources(experiment, read);
        loaded.job.data = collectData(experiment, read);
    } catch (const Failure& failure) {
        loaded.failure = Report::of(failure);
    }
    return loaded;
}

} // namespace clwb::cli
