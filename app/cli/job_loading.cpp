#include "app/cli/job_loading.h"

#include "core/authoring/edits.h"
#include "core/authoring/propose.h"
#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/diagnostics/header_offers.h"
#include "core/instrument/kernel_examination.h"

namespace clwb::cli {
namespace {

namespace fs = std::filesystem;

/// Settings that name no param of the proposal become defines, so it may take a second build.
void propose(Client& client, const ExperimentOptions& options, LoadedJob& loaded, const FileReader& read,
             const CallOptions& calls) {
    Job& job = loaded.job;
    job.sources = collectSources(job.experiment, read);
    Report built = client.check(job, calls);
    std::optional<KernelUsage> usage;
    const auto proposalFor = [&](const KernelSignature& kernel) {
        if (!usage)
            usage = examineKernel(job, kernel, calls.stop);
        Experiment proposed = job.experiment;
        proposeExperiment(proposed, kernel, built.build->records, *usage);
        return proposed;
    };
    const auto define = [&](const std::function<bool(const std::string&)>& wanted) {
        const std::size_t before = job.experiment.defines.size();
        for (const std::string& setting : options.settings)
            if (const auto entry = splitSetting(setting, "--set needs NAME=VALUE");
                wanted(entry.first) && !findNamed(job.experiment.defines, entry.first))
                job.experiment.defines.push_back(entry);
        if (job.experiment.defines.size() == before)
            return;
        job.sources = collectSources(job.experiment, read); // a define may name a header
        built = client.check(job, calls);
        usage.reset();
    };
    if (built.status != Status::Built || built.build->kernels.empty()) {
        define([](const std::string&) { return true; });
    } else {
        const KernelSignature* named = findKernel(built.build->kernels, options.kernel);
        const Experiment trial = proposalFor(named ? *named : built.build->kernels.front());
        define([&](const std::string& name) { return !findNamed(trial.params, name); });
    }
    if (built.status != Status::Built) {
        offerHeaderFolders(built.diagnostics, read, AdviceFor::CommandLine);
        loaded.failure = built;
        return;
    }
    const KernelSignature& kernel = chooseKernel(*built.build, options.kernel);
    job.experiment = proposalFor(kernel);
    if (const std::size_t kernels = built.build->kernels.size(); kernels > 1 && options.kernel.empty())
        loaded.notes.push_back(
            {Severity::Note, Code::Usage,
             formatted("this is {}, the first of {} kernels: choose another with --kernel", kernel.name, kernels)});
}

} // namespace

bool isExperimentFile(const fs::path& file) {
    return lowered(file.extension().string()) == ".json";
}

std::pair<std::string, std::string> splitSetting(const std::string& setting, const char* usage) {
    const auto equals = setting.find('=');
    if (equals == std::string::npos)
        refuse(Code::Usage, {}, formatted("{}, not {}", usage, inQuotes(setting)));
    return {std::string(trimmed(setting.substr(0, equals))), setting.substr(equals + 1)};
}

LoadedJob loadJob(Client& client, const std::string& file, const ExperimentOptions& options, Job base,
                  const CallOptions& calls, OtherFiles otherFiles) {
    const bool isKernel = isKernelFile(file) || (otherFiles == OtherFiles::AreKernels && !isExperimentFile(file));
    const fs::path folder = isKernel ? fs::path() : fs::path(file).parent_path();
    LoadedJob loaded{.job = std::move(base), .files = {file}, .folder = folder};
    const FileReader read = [&](const fs::path& name) {
        loaded.files.insert(folder / name);
        return diskReader(folder)(name);
    };
    Experiment& experiment = loaded.job.experiment;
    try {
        experiment = isKernel ? Experiment{.sources = {file}} : loadExperiment(file);
        experiment.options = trimmed(experiment.options + " " + options.buildOptions);
        if (isKernel)
            propose(client, options, loaded, read, calls);
        else if (!options.kernel.empty())
            refuse(Code::Usage, {}, "--kernel is for a kernel file; an experiment's steps name their own");
        for (const std::string& setting : loaded.failure ? std::vector<std::string>() : options.settings) {
            const auto [name, value] = splitSetting(setting, "--set needs NAME=VALUE");
            experiment.set(name, value);
        }
        loaded.job.sources = collectSources(experiment, read);
        loaded.job.data = collectData(experiment, [&](const fs::path& name) {
            loaded.files.insert(folder / name);
            return diskDataReader(folder)(name);
        });
    } catch (const Failure& failure) {
        loaded.failure = Report::of(failure);
    }
    return loaded;
}

} // namespace clwb::cli
