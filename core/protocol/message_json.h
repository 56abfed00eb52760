#pragma once

#include "core/instrument/instrumented_kernel_json.h"
#include "core/model/experiment_json.h"
#include "core/protocol/messages.h"
#include "core/protocol/recording_json.h"
#include "core/report/common_fields.h"
#include "core/report/progress.h"
#include "core/report/report_json.h"

// The JSON of the parts of messages. This header is slow to compile: keep it out of other headers.
namespace clwb {

inline void experimentField(FieldWriter& field, const Experiment& experiment) {
    field.object["experiment"] = toJson(experiment);
}

inline void experimentField(FieldReader& field, Experiment& experiment) {
    experiment = readExperiment(field.object.at("experiment"));
}

inline void kernelsField(FieldWriter& field, const std::vector<InstrumentedKernel>& kernels) {
    Json& array = field.object["kernels"] = Json::array();
    for (const InstrumentedKernel& kernel : kernels)
        array.push_back(toJson(kernel));
}

inline void kernelsField(FieldReader& field, std::vector<InstrumentedKernel>& kernels) {
    for (const Json& kernel : field.object.at("kernels"))
        fromJson(kernel, kernels.emplace_back());
}

void fields(auto& field, SourceFile& value) {
    field("name", value.name);
    field("text", value.text);
}

void fields(auto& field, DataFile& value) {
    field("name", value.name);
    field("key", value.key);
    field("bytes", value.sizeBytes);
}

void fields(auto& field, Job& value) {
    experimentField(field, value.experiment);
    field("files", value.sources.files);
    field("headers", value.sources.headers);
    field("options", value.sources.options);
    field("reference", value.sources.reference);
    field("data", value.data);
    field("sanitize", value.sanitize);
    field("cold_cache", value.coldCache);
    field("brief_timing", value.briefTiming);
    field("keeps_buffers", value.keepsBuffers);
    field("reuses_buffers", value.reusesBuffers);
    field("give_up_ns", value.giveUpNs);
    field("device", value.device);
    field("samples", value.samples);
}

void fields(auto& field, ResultRange& value) {
    field("result", value.result);
    field("first", value.first);
    field("count", value.count);
    field("forward", value.forward);
}

void fields(auto& field, OverviewRequest& value) {
    field("result", value.result);
    field("series", value.series);
    field("width", value.width);
    field("lanes", value.lanes);
    field("x", value.x);
    field("y", value.y);
    field("columns", value.columns);
    field("rows", value.rows);
    field("cells_across", value.cellsAcross);
    field("cells_down", value.cellsDown);
    field("bins", value.bins);
    field("only_lane", value.onlyLane);
}

void fields(auto& field, MemoryRequest& value) {
    field("device", value.device);
    field("strategy", value.strategy);
    field("bytes", value.bytes);
}

void fields(auto& field, MemoryReply& value) {
    outcomeFields(field, value);
    field("point", value.point);
}

void fields(auto& field, ProbeReply& value) {
    outcomeFields(field, value);
    field("bytes", value.bytes);
}

void fields(auto& field, Progress& value) {
    field("stage", value.stage);
    field("fraction", value.fraction);
    field.ifSet("driver", value.driver);
    field.ifSet("crash_cause", value.crashCause);
    field.ifSet("pass", value.pass);
}

void fields(auto& field, Failure& value) {
    field("status", value.status);
    field("diagnostic", value.diagnostic);
}

/// A reply is written by its own toJson() if it has one, and otherwise by its `fields`.
template <class Reply>
Json encodeReply(const Reply& reply) {
    if constexpr (requires { toJson(reply); })
        return toJson(reply);
    else
        return encode(reply);
}

/// The reverse of encodeReply(). Throws a std::exception for other JSON.
template <class Reply>
Reply decodeReply(const Json& json) {
    Reply reply{};
    if constexpr (requires { fromJson(json, reply); })
        fromJson(json, reply);
    else
        decode(json, reply);
    return reply;
}

} // namespace clwb
