#include "core/report/report_json.h"

#include "core/report/common_fields.h"

namespace clwb {
namespace {

Json withKeysOfReport(const Json& reply) {
    Json json = toJson(Report());
    json.update(reply);
    return json;
}

} // namespace

void fields(auto& field, KernelParameter& value) {
    field("name", value.name);
    field("kind", value.kind);
    field("type_name", value.typeName);
    field("type", value.type);
    field("writable", value.writable);
}

void fields(auto& field, KernelSignature& value) {
    field("name", value.name);
    field("parameters", value.parameters);
    field.ifSet("required_local_size", value.requiredLocalSize);
}

void fields(auto& field, RecordField& value) {
    field("name", value.name);
    field("type", value.type);
    field("offset", value.offsetBytes);
}

void fields(auto& field, RecordType& value) {
    field("name", value.name);
    field("size", value.sizeBytes);
    field("fields", value.fields);
}

void fields(auto& field, LargestErrors& value) {
    field("abs", value.abs);
    field("rel", value.rel);
    field("ulp", value.ulp);
}

void fields(auto& field, BuildResult& value) {
    field("succeeded", value.succeeded);
    field("cached", value.cached);
    field("duration_ns", value.durationNs);
    field("log", value.log);
    field.ifSet("structs", value.records);
    field("kernels", value.kernels);
}

void fields(auto& field, Mismatch& value) {
    field("index", value.index);
    field("got", value.got);
    field("want", value.want);
}

void fields(auto& field, Tolerance& value) {
    field.ifSet("abs", value.abs);
    field.ifSet("rel", value.rel);
    field.ifSet("ulp", value.ulp);
}

void fields(auto& field, ResultInput& value) {
    field("name", value.name);
    field("type", value.type);
    field("count", value.count);
    field.ifSet("shape", value.shape);
    field.ifSet("slices", value.slices);
    field.ifSet("channels", value.channels);
}

void fields(auto& field, Result& value) {
    field("name", value.name);
    field("type", value.type);
    field("count", value.count);
    field("sum", value.sum);
    field("head", value.head);
    field.ifSet("poisoned_head", value.poisonedHead);
    field("compared", value.compared);
    field("mismatches", value.mismatches);
    field("unwritten", value.unwritten);
    field("needed_abs", value.neededAbs);
    field("unchanged", value.unchanged);
    field("has_expectation", value.hasExpectation);
    field("undefined", value.undefined);
    field("untouched", value.untouched);
    field.ifSet("parent", value.parent);
    field("first_mismatch", value.firstMismatch);
    field("mismatch_sample", value.mismatchSample);
    field("mismatch_map", value.mismatchMap);
    field("tolerance", value.tolerance);
    field.ifSet("abs_is_limit", value.absIsLimit);
    field.ifSet("pattern", value.pattern);
    field("largest_errors", value.largestErrors);
    field.ifSet("changed", value.changed);
    field.ifSet("shape", value.shape);
    field("reference_ns", value.referenceNs);
    field.ifSet("every", value.every);
    field.ifSet("snapshots", value.snapshots);
    field.ifSet("slices", value.slices);
    field.ifSet("channels", value.channels);
    field.ifSet("group_shape", value.groupShape);
    field("inputs", value.inputs);
}

void fields(auto& field, Command& value) {
    field("kind", value.kind);
    field("label", value.label);
    field("queue", value.queue);
    field("step", value.step);
    field("clock", value.clock);
    field("queued_ns", value.queuedNs);
    field("submit_ns", value.submitNs);
    field("start_ns", value.startNs);
    field("end_ns", value.endNs);
    field.ifSet("wall_ns", value.wallNs);
    field.ifSet("wall_end_ns", value.wallEndNs);
    field("call_start_ns", value.callStartNs);
    field("call_end_ns", value.callEndNs);
    field.ifSet("bytes", value.bytes);
    field.ifSet("flops", value.flops);
    field("waits", value.waits);
    field.ifSet("svm", value.isSvm);
    field.ifSet("later_passes", value.laterPasses);
    field.ifSet("busy_ns", value.busyNs);
}

void fields(auto& field, KernelTiming& value) {
    field("name", value.name);
    field("step", value.step);
    field("queue", value.queue);
    field("clock", value.clock);
    field("launches", value.launches);
    field("warm_ups", value.warmUps);
    field("samples", value.samples);
    field("median_ns", value.medianNs);
    field("min_ns", value.minNs);
    field("deviation_ns", value.deviationNs);
    field("margin_ns", value.marginNs);
    field("noisy", value.noisy);
    field("series_ns", value.seriesNs);
    field("total_ns", value.totalNs);
    field("bytes", value.bytes);
    field("bytes_are_estimated", value.bytesAreEstimated);
    field("flops", value.flops);
    field.ifSet("bytes_are_counted", value.bytesAreCounted);
    field.ifSet("flops_are_counted", value.flopsAreCounted);
}

void fields(auto& field, Ceilings& value) {
    field("gb_per_s", value.bytesPerNs);
    field("gflop_per_s", value.flopsPerNs);
    field("empty_kernel_ns", value.emptyKernelNs);
    field("launch_ns", value.launchNs);
}

void fields(auto& field, CompiledCode& value) {
    field("text", value.text);
    field("resources", value.resources);
}

void fields(auto& field, LiveObject& value) {
    field("name", value.name);
    infoField(field, value.info);
    field.ifSet("guard_bytes", value.guardBytes);
    field.ifSet("arguments", value.arguments);
    field.ifSet("svm_origin", value.svmOrigin);
}

void fields(auto& field, LiveObjects& value) {
    field("context", value.context);
    field("queues", value.queues);
    field("buffers", value.buffers);
    field("program", value.program);
    field("kernels", value.kernels);
}

void fields(auto& field, UncheckedPlace& value) {
    field("file", value.file);
    field("line", value.line);
    field("reason", value.reason);
    field("count", value.count);
}

void fields(auto& field, Coverage& value) {
    bool isComplete = value.isComplete();
    field("method", value.method);
    field("complete", isComplete);
    field("items_checked", value.itemsChecked);
    field("launches", value.launches);
    field("launches_traced", value.launchesTraced);
    field("groups", value.groups);
    field("groups_traced", value.groupsTraced);
    field("cut_traces", value.cutTraces);
    field("unchecked", value.unchecked);
    field("time_with_checks_ns", value.timeWithChecksNs);
}

void fields(auto& field, Report& value) {
    int format = 1;
    field("format", format);
    field("status", value.status);
    field("devices", value.devices);
    field("device_indices", value.deviceIndices);
    field("sanitized", value.sanitized);
    field("coverage", value.coverage);
    field.ifSet("verdict_passes", value.verdictPasses);
    field.ifSet("compared_with_itself", value.comparedWithItself);
    field.ifSet("compared_with_capture", value.comparedWithCapture);
    field("queues", value.queues);
    field("diagnostics", value.diagnostics);
    field("build", value.build);
    field("results", value.results);
    field.ifSet("inputs", value.inputs);
    field("commands", value.commands);
    field("kernels", value.kernels);
    field("cold_cache", value.coldCache);
    field.ifSet("timing_is_pending", value.timingIsPending);
    field("ceilings", value.ceilings);
    Json code; // the key is public, and only toJson(CodeReply) gives it a value
    field("code", code);
    field("reused", value.reused);
    field.ifSet("not_uploaded", value.notUploaded);
    field.ifSet("not_downloaded", value.notDownloaded);
    field("output", value.output);
    field("objects", value.objects);
    field("baseline", value.baseline);
}

void fields(auto& field, TimingReply& value) {
    outcomeFields(field, value);
    field("kernels", value.kernels);
    field("timing_is_pending", value.timingIsPending);
}

void fields(auto& field, CodeReply& value) {
    outcomeFields(field, value);
    field("build", value.build);
    field("code", value.code);
}

void fields(auto& field, CeilingsReply& value) {
    outcomeFields(field, value);
    field("ceilings", value.ceilings);
}

void fields(auto& field, PageRow& value) {
    field("got", value.got);
    field("want", value.want);
    field.ifSet("mismatch", value.mismatch);
    field.ifSet("unwritten", value.unwritten);
    field.ifSet("before", value.before);
    field("inputs", value.inputs);
}

void fields(auto& field, Page& value) {
    field("first", value.first);
    field("rows", value.rows);
}

Json toJson(const Report& report) {
    return encode(report);
}

void fromJson(const Json& json, Report& report) {
    decode(json, report);
}

Json toJson(const TimingReply& reply) {
    return encode(reply);
}

void fromJson(const Json& json, TimingReply& reply) {
    decode(json, reply);
}

Json toJson(const CodeReply& reply) {
    return withKeysOfReport(encode(reply));
}

void fromJson(const Json& json, CodeReply& reply) {
    decode(json, reply);
}

Json toJson(const CeilingsReply& reply) {
    return withKeysOfReport(encode(reply));
}

void fromJson(const Json& json, CeilingsReply& reply) {
    decode(json, reply);
}

Json toJson(const Page& page) {
    return encode(page);
}

void fromJson(const Json& json, Page& page) {
    decode(json, page);
}

} // namespace clwb
