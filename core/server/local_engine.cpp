#include "core/server/local_engine.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/engine/result_store.h"
#include "core/protocol/message_json.h"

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

template <class Request>
Json handle(Handlers& handlers, const Json& body) {
    static_assert(std::is_same_v<std::invoke_result_t<Handlers&, Request>, typename Request::Reply>,
                  "a handler must return the Reply type of its request");
    return encodeReply(handlers(decoded<Request>(body)));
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
