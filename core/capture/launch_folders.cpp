#include "core/capture/launch_folders.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/capture/file_names.h"
#include "core/capture/launch_experiment.h"
#include "core/capture/machine_paths.h"
#include "core/capture/replays.h"
#include "core/diagnostics/opencl_errors.h"
#include "core/model/experiment_json.h"
#include "core/platform/files.h"
#include "core/report/verdict.h"

#include <algorithm>

namespace clwb::capturing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Some file systems have no hard links, and all limit how many a file may have.
void linkOrCopy(const fs::path& stored, const fs::path& name) {
    std::error_code error;
    fs::create_hard_link(stored, name, error);
    if (error)
        fs::copy_file(stored, name);
}

class FolderWriter {
public:
    FolderWriter(const KeptMemory& memory, ProgramCatalog& programs, const Listing& listing, Client& client,
                 const CallOptions& calls)
        : m_memory(memory), m_programs(programs), m_listing(listing), m_client(client), m_stop(calls.stop) {}

    /// Throws a std::exception with the reason why the launch has no experiment.
    ChosenLaunch write(const fs::path& folder, const LogEntry& entry, const KeptMemory::Launch& launch) {
        if (!launch.note.obstacle.empty())
            throw std::runtime_error(launch.note.obstacle);
        if (entry.state == EntryState::Refused)
            throw std::runtime_error("the driver refused it with " + openClErrorName(entry.error));
        if (!launch.files)
            throw std::runtime_error("the application ended before the device came to it");
        const CapturedProgram& program = m_programs.program(launch.note.program.value());
        writeSources(folder, program);

        ChosenLaunch chosen{.experiment = folder.filename() / experimentFileName};
        Job job{.experiment = program.experiment()};
        job.sources = collectSources(job.experiment, diskReader(folder));
        const BuildResult build = buildOnDevice(job, m_listing.queues[entry.queue], chosen);
        const std::string& name = m_listing.names[entry.name];
        const KernelSignature* kernel = findKernel(build.kernels, name);
        if (!kernel)
            throw std::runtime_error("its source has no such kernel when it is built again");
        const LaunchExperiment made =
            experimentOfLaunch(entry, launch.note, *launch.files, program, *kernel, build.records);
        for (const auto& [file, stored] : made.data)
            linkOrCopy(stored, folder / file);
        job.experiment = made.experiment;
        job.data = collectData(job.experiment, diskDataReader(folder));

        if (entry.state == EntryState::Finished) {
            // A driver may compile the kernel only at its first launch.
            const auto timeout = buildTimeout + 10 * std::chrono::nanoseconds(entry.durationNs);
            replayLaunch(m_client, job, made.unchanged, {.stop = m_stop, .timeout = timeout}, chosen);
        } else {
            chosen.notes.push_back(
                formatted("{}, so nothing is expected. The kernel may crash or never end: try Sanitize first.",
                          entry.state == EntryState::Failed ? "This launch failed with " + openClErrorName(entry.error)
                                                            : "The application ended during this launch"));
        }
        describe(job.experiment, entry, chosen);
        writeFileAtomically(folder / experimentFileName, experimentText(job.experiment));
        return chosen;
    }

private:
    static constexpr std::chrono::duration<double> buildTimeout = 10min;

    /// Those that the user edits are copies, since an editor may write through a link.
    void writeSources(const fs::path& folder, const CapturedProgram& program) const {
        fs::create_directories(folder / originalsFolderName);
        for (const auto* files : {&program.sources, &program.headers})
            for (const NamedText& file : *files) {
                writeFileAtomically(folder / file.name, file.text);
                linkOrCopy(m_memory.fileWith(file.text), folder / originalsFolderName / file.name);
            }
    }

    /// Sets the job's device: the application's, if the runner has it.
    BuildResult buildOnDevice(Job& job, const QueueNote& queue, ChosenLaunch& chosen) {
        job.device = queue.platform + " / " + queue.device;
        const CallOptions calls{.timeout = buildTimeout};
        Report report = m_client.check(job, calls);
        if (std::ranges::count(report.diagnostics, Code::NoDevice, &Diagnostic::code) > 0) {
            job.device.clear();
            report = m_client.check(job, calls);
            chosen.notes.emplace_back("The application's device was not found afterwards, so another one was used.");
        }

        if (report.status != Status::Built)
            throw std::runtime_error("its source could not be built again: " + verdictOf(report).detail);
        return report.build.value();
    }

    void describe(Experiment& experiment, const LogEntry& entry, const ChosenLaunch& chosen) const {
        experiment.title = formatted("{}, launch {}", m_listing.names[entry.name], entry.launch);
        std::vector<std::string> sentences{
            formatted("Captured from {} on {}{}.", m_listing.command.front(), m_listing.queues[entry.queue].device,
                      entry.durationNs == LogEntry::noTime
                          ? ""
                          : ", where it took " + durationText(static_cast<double>(entry.durationNs)))};
        if (std::ranges::any_of(experiment.buffers,
                                [](const BufferSpec& buffer) { return buffer.expect.reading.isCaptured; }))
            sentences.emplace_back("The expected values are what the application got, which need not be right.");
        sentences.insert(sentences.end(), chosen.notes.begin(), chosen.notes.end());
        experiment.description = joined(sentences, " ");
    }

    const KeptMemory& m_memory;
    ProgramCatalog& m_programs;
    const Listing& m_listing;
    Client& m_client;
    std::stop_token m_stop; ///< of the replays alone, so that a stop loses no launch
};

} // namespace

void writeLaunchFolders(const fs::path& captureFolder, const KeptMemory& memory, ProgramCatalog& programs,
                        Listing& listing, Client& client, const CallOptions& calls) {
    FolderWriter writer(memory, programs, listing, client, calls);
    std::size_t done = 0;
    for (const auto& [number, launch] : memory.launches()) {
        const auto entry = std::ranges::lower_bound(listing.launches, number, {}, &LogEntry::launch);
        ++done;
        if (entry == listing.launches.end() || entry->launch != number)
            continue;
        const std::string& kernel = listing.names[entry->name];
        if (calls.progress)
            calls.progress({formatted("replaying {}, {} of {}", kernel, done, memory.launches().size())});
        const fs::path folder = captureFolder / formatted("{}-{}", number, kernel.substr(0, limits::nameLength));
        try {
            listing.chosen[number] = writer.write(folder, *entry, launch);
        } catch (const std::exception& error) {
            listing.chosen[number] = {.reason = withoutFolders(error.what())};
            std::error_code ignored;
            fs::remove_all(folder, ignored);
        }
    }
}

} // namespace clwb::capturing
