#pragma once

#include "core/report/device.h"
#include "core/report/diagnostic.h"
#include "core/report/info.h"
#include "core/report/json_fields.h"

// The JSON of the values that several kinds of report hold.
namespace clwb {

void fields(auto& field, Diagnostic& value) {
    field("severity", value.severity);
    field("code", value.code);
    field("message", value.message);
    field.ifSet("pointer", value.pointer);
    field.ifSet("file", value.file);
    field.ifSet("line", value.line);
    field.ifSet("column", value.column);
    field.ifSet("detail", value.detail);
}

void fields(auto& field, DeviceSummary& value) {
    field("name", value.name);
    field("platform", value.platform);
    field("type", value.kind);
    field("alignment_bytes", value.alignmentBytes);
    field("out_of_order", value.outOfOrder);
    field("images", value.images);
    field.ifSet("host", value.host);
}

/// The keys `info`, by query name, and `errors`, for the queries that failed.
void infoField(FieldWriter& field, const Info& info);
void infoField(FieldReader& field, Info& info);

} // namespace clwb
