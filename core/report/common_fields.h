#pragma once

#include "core/report/json_fields.h"
#include "core/report/replies.h"

// The JSON of the values that several kinds of report hold.
namespace clwb {

void fields(auto& field, FindingPlace& value) {
    field("step", value.step);
    field("pass", value.pass);
    field("item", value.item);
}

void fields(auto& field, Diagnostic& value) {
    field("severity", value.severity);
    field("code", value.code);
    field("message", value.message);
    field.ifSet("pointer", value.pointer);
    field.ifSet("file", value.file);
    field.ifSet("line", value.line);
    field.ifSet("column", value.column);
    field.ifSet("detail", value.detail);
    field.ifSet("found_in", value.findingPlace);
}

void fields(auto& field, DeviceSummary& value) {
    field("name", value.name);
    field("platform", value.platform);
    field("type", value.kind);
    field("alignment_bytes", value.alignmentBytes);
    field("out_of_order", value.outOfOrder);
    field("images", value.images);
    field.ifSet("host", value.host);
    field.ifSet("platform_ordinal", value.platformOrdinal);
    field.ifSet("driver_version", value.driverVersion);
    field.ifSet("problem", value.problem);
}

void fields(auto& field, QueueReport& value) {
    field("device", value.device);
    field("out_of_order", value.outOfOrder);
    field("profiling", value.profiling);
    field("clock_error_ns", value.clockErrorNs);
}

void fields(auto& field, MemoryPoint& value) {
    field("strategy", value.strategy);
    field("bytes", value.bytes);
    field("samples", value.samples);
    field("trip_ns", value.tripNs);
    field("in_ns", value.inNs);
    field("kernel_ns", value.kernelNs);
    field("out_ns", value.outNs);
    field("driver_ns", value.driverNs);
    field("first_kernel_ns", value.firstKernelNs);
    field("resident_kernel_ns", value.residentKernelNs);
    field("memcpy_ns", value.memcpyNs);
    field("write_ns", value.writeNs);
    field("read_ns", value.readNs);
    field.ifSet("unsupported", value.isUnsupported);
    field.ifSet("problem", value.problem);
}

/// For the `fields` of a reply that derives from Outcome.
void outcomeFields(auto& field, Outcome& value) {
    field("status", value.status);
    field("devices", value.devices);
    field("device_indices", value.deviceIndices);
    field("queues", value.queues);
    field("diagnostics", value.diagnostics);
}

/// The keys `info`, by query name, and `errors`, for the queries that failed.
void infoField(FieldWriter& field, const Info& info);
void infoField(FieldReader& field, Info& info);

} // namespace clwb
