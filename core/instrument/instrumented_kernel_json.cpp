#include "core/instrument/instrumented_kernel_json.h"

#include "core/report/json_fields.h"

namespace clwb {

void fields(auto& field, Site& value) {
    field("kind", value.kind);
    field.ifSet("file", value.file);
    field.ifSet("line", value.line);
    field.ifSet("text", value.text);
    field.ifSet("name", value.name);
    field.ifSet("reads", value.reads);
    field.ifSet("writes", value.writes);
    field.ifSet("length", value.length);
    field.ifSet("bytes", value.bytes);
    field("lanes", value.lanes);
    field("lane_mask", value.laneMask);
    field.ifSet("atomic", value.isAtomic);
    field.ifSet("compare_and_swap", value.isCompareAndSwap);
    field.ifSet("volatile", value.isVolatile);
    field.ifSet("record", value.isRecord);
    field.ifSet("collective", value.isCollective);
    field.ifSet("stores_constant", value.storesConstant);
}

void fields(auto& field, MemoryObject& value) {
    field("name", value.name);
    field("space", value.space);
    field("parameter", value.parameter);
    field("element_bytes", value.elementBytes);
    field("elements", value.elements);
}

void fields(auto& field, InstrumentedKernel& value) {
    field("name", value.name);
    field("source", value.source);
    field("sites", value.sites);
    field("objects", value.objects);
    field("scratch_bytes", value.scratchBytes);
}

Json toJson(const InstrumentedKernel& kernel) {
    return encode(kernel);
}

void fromJson(const Json& json, InstrumentedKernel& kernel) {
    kernel = decoded<InstrumentedKernel>(json);
    if (kernel.name.empty() || kernel.source.empty() || kernel.sites.empty() || kernel.objects.size() <= nullObject)
        throw std::runtime_error("an instrumented kernel lacks its name, its source or its tables");
}

} // namespace clwb
