#pragma once

#include "core/capture_log/notes.h"
#include "core/report/json_fields.h"

// The notes that are also stored, in capture.json or in the cache of sources. Their keys must stay as they are.
namespace clwb::capturing {

void fields(auto& field, QueueNote& value) {
    field("platform", value.platform);
    field("device", value.device);
    field("process", value.process);
    field("out_of_order", value.outOfOrder);
}

void fields(auto& field, NamedText& value) {
    field("name", value.name);
    field("text", value.text);
}

void fields(auto& field, BuildNote& value) {
    field("call", value.call);
    field("options", value.options);
    field("error", value.error);
    field("log", value.log);
}

} // namespace clwb::capturing
