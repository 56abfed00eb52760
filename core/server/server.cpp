#include "core/server/server.h"

#include "core/engine/result_store.h"
#include "core/platform/descriptor.h"
#include "core/platform/files.h"
#include "core/platform/own_process.h"
#include "core/platform/polling.h"
#include "core/protocol/framing.h"
#include "core/protocol/version.h"
#include "core/report/report_json.h"

#include <nlohmann/json.hpp>

#include <cstdio>
#include <thread>

namespace clwb {
namespace {

namespace fs = std::filesystem;
using SteadyClock = std::chrono::steady_clock;

constexpr int brokenProtocolExit = 4;

/// PoCL keeps every program that it ever built, and editing builds many, so it gets a folder that is pruned.
void givePoclItsCache() {
    constexpr std::size_t programsKept = 1000;
    constexpr std::chrono::hours pruneInterval{1};
    if (std::getenv("POCL_CACHE_DIR"))
        return;
    try {
        const fs::path folder = cacheFolder("pocl"), stamp = folder.parent_path() / "pocl-pruned";
        setEnvironmentVariable("POCL_CACHE_DIR", folder);
        if (fs::exists(stamp) && fs::file_time_type::clock::now() - fs::last_write_time(stamp) < pruneInterval)
            return;
        writeScratchFile(stamp, "\n");
        pruneFolder(folder, 2, programsKept);
    } catch (const std::runtime_error&) {
        // PoCL will use its own folder, or say why it cannot.
    }
}

/// Tells of each new stage at once, since a crash is blamed on the last one told, and of fractions now and then.
ProgressSink throttledTo(const Descriptor& output) {
    return [&output, stage = std::string(), lastTold = SteadyClock::time_point()](const Progress& progress) mutable {
        constexpr std::chrono::milliseconds interval{50};
        if (progress.stage == stage && progress.driver.empty() && SteadyClock::now() - lastTold < interval)
            return;
        stage = progress.stage;
        lastTold = SteadyClock::now();
        output.writeAll(frame({{"progress", toJson(progress)}}));
    };
}

} // namespace

Json LocalEngine::call(Action action, const Json& body, const CallOptions& options) {
    const ProgressSink progress = options.progress ? options.progress : [](const Progress&) {};
    if (action == Action::ListDevices)
        return toJson(m_engine.listDevices(body.at("image_formats"), progress));
    if (action == Action::MeasureMemory)
        return toJson(m_engine.measureMemory(memoryRequestFromJson(body), progress));
    if (action == Action::Time)
        return toJson(m_engine.time(body.at("slice_ns"), progress));
    if (action == Action::Check || action == Action::Run || action == Action::Compile ||
        action == Action::MeasureCeilings) {
        try {
            Job job = jobFromJson(body);
            return toJson(action == Action::Run       ? m_engine.run(std::move(job), progress)
                          : action == Action::Check   ? m_engine.check(job, progress)
                          : action == Action::Compile ? m_engine.compile(job, progress)
                                                      : m_engine.measureCeilings(job, progress));
        } catch (const Failure& failure) {
            return toJson(Report::of(failure));
        }
    }
    if (action == Action::Overview)
        return toJson(m_engine.results().overview(overviewRequestFromJson(body)));
    const ResultRange range = rangeFromJson(body);
    if (action == Action::Bytes)
        return m_engine.results().bytes(range.result, range.first, range.count);
    if (action == Action::Page)
        return toJson(m_engine.results().page(range.result, range.first, range.count));
    const auto found = m_engine.results().findMismatch(range.result, range.first, range.forward);
    return found ? Json(*found) : Json();
}

void serve() {
    // Drivers and kernels print to standard output, so the messages move to other descriptors before a driver loads.
    const Descriptor input = Descriptor::duplicate(StandardStream::Input);
    const Descriptor output = Descriptor::duplicate(StandardStream::Output);
    Descriptor::emptyInput().replace(StandardStream::Input);
    Descriptor::duplicate(StandardStream::Error).replace(StandardStream::Output);
    disableCoreFiles(); // crashing kernels are routine here
    givePoclItsCache();
    // The runner must end with its client, even while a kernel runs. PR_SET_PDEATHSIG would end it too early: when the
    // client's thread that started it ends.
    std::thread([&input] {
        waitForHangUp(input);
        exitAtOnce(0);
    }).detach();

    LocalEngine engine;
    try {
        output.writeAll(frame({{"protocol", protocolVersion}, {"version", productVersion()}}));
        FrameReader reader;
        std::array<char, 65536> block;
        while (const std::size_t count = input.readSome(block.data(), block.size())) {
            reader.append({block.data(), count});
            while (const std::optional<Json> request = reader.take()) {
                const Action action = parseName<Action>(request->at("action").get<std::string>()).value();
                engine.engine().leaveOut(request->at("left_out"));
                output.writeAll(frame({{"reply", engine.call(action, request->at("body"), {throttledTo(output)})}}));
            }
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "clwb serve: %s\n", error.what());
        exitAtOnce(brokenProtocolExit);
    }
    exitAtOnce(0); // drivers' own clean-up at exit is slow, and can crash
}

} // namespace clwb
