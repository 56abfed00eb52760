#include "core/protocol/messages.h"

#include "core/model/experiment_json.h"
#include "core/report/json_fields.h"

namespace clwb {

void fields(auto& field, SourceFile& value) {
    field("name", value.name);
    field("text", value.text);
}

void fields(auto& field, Job& value) {
    field("files", value.sources.files);
    field("headers", value.sources.headers);
    field("options", value.sources.options);
    field("reference", value.sources.reference);
    field("data", value.data);
    field("sanitize", value.sanitize);
    field("cold_cache", value.coldCache);
    field("brief_timing", value.briefTiming);
    field("device", value.device);
    field("samples", value.samples);
}

void fields(auto& field, ResultRange& value) {
    field("result", value.result);
    field("first", value.first);
    field("count", value.count);
    field("forward", value.forward);
}

void fields(auto& field, Progress& value) {
    field("stage", value.stage);
    field("fraction", value.fraction);
    field.ifSet("driver", value.driver);
}

Json toJson(const Job& job) {
    Json json = encode(job);
    json["experiment"] = toJson(job.experiment);
    return json;
}

Json toJson(const ResultRange& range) {
    return encode(range);
}

Json toJson(const Progress& progress) {
    return encode(progress);
}

Job jobFromJson(const Json& json) {
    Job job = decoded<Job>(json);
    job.experiment = readExperiment(json.at("experiment"));
    return job;
}

ResultRange rangeFromJson(const Json& json) {
    return decoded<ResultRange>(json);
}

Progress progressFromJson(const Json& json) {
    return decoded<Progress>(json);
}

} // namespace clwb
