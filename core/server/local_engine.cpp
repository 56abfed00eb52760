#include "core/server/local_engine.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/engine/received_files.h"
#include "core/engine/result_store.h"
#include "core/protocol/message_json.h"
#include "core/server/pocl_cache.h"

#include <algorithm>

namespace clwb {
namespace {

/// Has a call operator for each request in requests::All.
struct Handlers {
    Engine& engine;
    ProgressSink progress;

    auto operator()(const requests::ListDevices& request) {
        return engine.listDevices(request.withImageFormats, progress);
    }
    auto operator()(const requests::Check& request) { return engine.check(request.job, progress); }
    auto operator()(requests::Run request) { return engine.run(std::move(request.job), progress); }
    auto operator()(requests::Sanitize request) {
        return engine.sanitize(std::move(request.job), request.kernels, progress);
    }
    auto operator()(const requests::RecordLaunch& request) {
        return engine.record(request.job, request.kernels, request.request, progress);
    }
    auto operator()(const requests::ProfileLaunch& request) {
        return engine.profile(request.job, request.kernels, request.request, progress);
    }
    auto operator()(requests::Probe request) { return engine.probe(std::move(request.job), progress); }
    auto operator()(const requests::OfferFiles& request) { return engine.files().keepOnly(request.files); }
    auto operator()(const requests::AddToFile& request) {
        engine.files().add(request.key, request.bytes);
        return true;
    }
    auto operator()(const requests::Time& request) { return engine.time(request.sliceNs, progress); }
    auto operator()(const requests::Compile& request) { return engine.compile(request.job, progress); }
    auto operator()(const requests::MeasureCeilings& request) {
        return engine.measureCeilings(request.device, progress);
    }
    auto operator()(const requests::MeasureMemory& request) { return engine.measureMemory(request.point, progress); }
    auto operator()(const requests::GetOverview& request) { return engine.results().overview(request.view); }

    auto operator()(const requests::GetPage& request) {
        return engine.results().page(request.range.result, request.range.first, request.range.count);
    }
    auto operator()(const requests::FindMismatch& request) {
        return engine.results().findMismatch(request.range.result, request.range.first, request.range.forward);
    }
    auto operator()(const requests::GetBytes& request) {
        return engine.results().bytes(request.range.result, request.range.first, request.range.count);
    }
};

constexpr std::string_view poclPlatform = "Portable Computing Language";

bool isPoclWithoutDevice(const ListedDriver& driver) {
    return driver.devices == 0 && std::ranges::count(driver.platforms, poclPlatform) > 0;
}

void blameUnwritableCache(DeviceListing& listing) {
    const auto pocl = std::ranges::find_if(listing.drivers, isPoclWithoutDevice);
    if (const auto problem = pocl == listing.drivers.end() ? std::nullopt : poclCacheProblem()) {
        pocl->problem = *problem;
        listing.diagnostics.push_back({Severity::Warning, Code::FileError, *problem});
    }
}

/// PoCL does not say that its cache is at fault, so the engine reports a missing device or a failed build.
void blameUnwritableCache(Status status, const std::vector<DeviceSummary>& devices,
                          std::vector<Diagnostic>& diagnostics, Handlers& handlers) {
    const auto noDevice = std::ranges::find_if(diagnostics, [](const Diagnostic& diagnostic) {
        return diagnostic.code == Code::NoDevice && diagnostic.severity == Severity::Error;
    });
    const bool failedOnPocl = (status == Status::BuildFailed || status == Status::DriverError) &&
                              std::ranges::count(devices, poclPlatform, &DeviceSummary::platform) > 0;
    const auto problem = noDevice != diagnostics.end() || failedOnPocl ? poclCacheProblem() : std::nullopt;
    if (!problem)
        return;
    if (failedOnPocl) {
        diagnostics.insert(diagnostics.begin(), {Severity::Error, Code::FileError, *problem});
        return;
    }
    const DeviceListing listing = handlers.engine.listDevices(false, handlers.progress);
    if (std::ranges::any_of(listing.drivers, isPoclWithoutDevice))
        noDevice->message = listing.devices().empty() ? *problem : noDevice->message + ". " + *problem;
}

template <class Request>
Json handle(Handlers& handlers, const Json& body) {
    static_assert(std::is_same_v<std::invoke_result_t<Handlers&, Request>, typename Request::Reply>,
                  "a handler must return the Reply type of its request");
    typename Request::Reply reply = handlers(decoded<Request>(body));
    if constexpr (std::is_same_v<typename Request::Reply, DeviceListing>)
        blameUnwritableCache(reply);
    else if constexpr (requires { reply.status; })
        blameUnwritableCache(reply.status, reply.devices, reply.diagnostics, handlers);
    return encodeReply(std::move(reply));
}

template <class... Requests>
Json dispatch(requests::Table<Requests...>, Handlers handlers, std::string_view action, const Json& body) {
    for (const auto& [name, handler] : {std::pair(Requests::action, &handle<Requests>)...})
        if (name == action)
            return handler(handlers, body);
    throw Failure(
        Status::Crashed,
        {.code = Code::Crashed,
         .message = formatted("the runner does not know the request {}: install clwb and clworkbench together",
                              inQuotes(action))});
}

} // namespace

Json LocalEngine::call(std::string_view action, Json body, const CallOptions& options) {
    const ProgressSink progress = options.progress ? options.progress : [](const Progress&) {};
    return dispatch(requests::All(), {m_engine, progress}, action, body);
}

} // namespace clwb
