#include "core/server/server.h"

#include "core/platform/descriptor.h"
#include "core/platform/files.h"
#include "core/platform/own_process.h"
#include "core/platform/polling.h"
#include "core/protocol/framing.h"
#include "core/protocol/message_json.h"
#include "core/protocol/version.h"
#include "core/server/local_engine.h"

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

/// Sends each new stage at once, because the client blames a crash on the last stage that it heard of. Progress within
/// a stage is sent at intervals.
ProgressSink progressSender(const Descriptor& output) {
    return [&output, stage = std::string(), lastSent = SteadyClock::time_point()](const Progress& progress) mutable {
        constexpr std::chrono::milliseconds interval{50};
        if (progress.stage == stage && progress.driver.empty() && SteadyClock::now() - lastSent < interval)
            return;
        stage = progress.stage;
        lastSent = SteadyClock::now();
        output.writeAll(frame({{"progress", encode(progress)}}));
    };
}

/// The last message of the runner's answer to a request.
Json answerTo(Json& request, LocalEngine& engine, const Descriptor& output) {
    engine.engine().leaveOut(request.at("left_out"));
    try {
        return {{"reply", engine.call(request.at("action").get<std::string>(), std::move(request.at("body")),
                                      {progressSender(output)})}};
    } catch (const Failure& failure) {
        return {{"failure", encode(failure)}};
    }
}

} // namespace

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
            while (std::optional<Json> request = reader.take())
                output.writeAll(frame(answerTo(*request, engine, output)));
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "clwb serve: %s\n", error.what());
        exitAtOnce(brokenProtocolExit);
    }
    exitAtOnce(0); // drivers' own clean-up at exit is slow, and can crash
}

} // namespace clwb
