#include "core/server/server.h"

#include "core/platform/descriptor.h"
#include "core/platform/own_process.h"
#include "core/platform/polling.h"
#include "core/protocol/framing.h"
#include "core/protocol/message_json.h"
#include "core/protocol/version.h"
#include "core/server/local_engine.h"
#include "core/server/pocl_cache.h"

#include <cstdio>
#include <thread>

namespace clwb {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr int brokenProtocolExit = 4;

/// A scheduler may hold output back until a line ends, as Slurm does.
void sendMessage(const Descriptor& output, const Json& message) {
    output.writeAll(frame(message) + "\n");
}

/// Sends each new stage at once, because the client blames a crash on the last stage that it heard of. Progress within
/// a stage is sent at intervals.
ProgressSink progressSender(const Descriptor& output) {
    return [&output, stage = std::string(), lastSent = SteadyClock::time_point()](const Progress& progress) mutable {
        constexpr std::chrono::milliseconds interval{50};
        if (progress.stage == stage && progress.driver.empty() && progress.crashCause.empty() &&
            progress.pass.empty() && SteadyClock::now() - lastSent < interval)
            return;
        stage = progress.stage;
        lastSent = SteadyClock::now();
        sendMessage(output, {{"progress", encode(progress)}});
    };
}

/// The last message of the runner's answer to a request.
Json answerTo(Json& request, LocalEngine& engine, const ProgressSink& progress) {
    engine.engine().leaveOut(request.at("left_out"));
    try {
        return {
            {"reply", engine.call(request.at("action").get<std::string>(), std::move(request.at("body")), {progress})}};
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
    // Checking a full cache takes a while, so it is done while the drivers load, and ends before the first build.
    std::thread cacheCheck;
    if (const auto folder = givePoclItsCache())
        cacheCheck = std::thread(removeDamagedPoclFiles, *folder);
    // The runner must end with its client, even while a kernel runs. PR_SET_PDEATHSIG would end it too early: when the
    // client's thread that started it ends.
    std::thread([&input] {
        waitForHangUp(input);
        exitAtOnce(0);
    }).detach();

    LocalEngine engine;
    try {
        sendMessage(output, {{"protocol", protocolVersion}, {"version", productVersion()}});
        FrameReader reader;
        std::array<char, 65536> block;
        while (const std::size_t count = input.readSome(block.data(), block.size())) {
            reader.append({block.data(), count});
            while (std::optional<Json> request = reader.take()) {
                const auto onProgress = [&, send = progressSender(output)](const Progress& progress) {
                    if (progress.stage.starts_with("building") && cacheCheck.joinable())
                        cacheCheck.join();
                    send(progress);
                };
                sendMessage(output, answerTo(*request, engine, onProgress));
            }
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "clwb serve: %s\n", error.what());
        exitAtOnce(brokenProtocolExit);
    }
    exitAtOnce(0); // drivers' own clean-up at exit is slow, and can crash
}

} // namespace clwb
