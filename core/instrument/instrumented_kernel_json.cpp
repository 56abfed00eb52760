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
    field.ifSet("space", value.space);
    field.ifSet("type", value.type);
    field.ifSet("rough_extent", value.hasRoughExtent);
    field.ifSet("object", value.object);
    field.ifSet("flops", value.flops);
    field.ifSet("function", value.function);
    field.ifSet("position", value.position);
    field.ifSet("loop", value.loop);
    field.ifSet("loop_condition", value.isLoopCondition);
    field.ifSet("barrier", value.hasBarrier);
    field.ifSet("declares", value.declares);
}

void fields(auto& field, MemoryObject& value) {
    field("name", value.name);
    field("space", value.space);
    field("parameter", value.parameter);
    field("element_bytes", value.elementBytes);
    field("elements", value.elements);
    field.ifSet("type", value.type);
}

void fields(auto& field, ValueType::Member& value) {
    field("name", value.name);
    field("offset_bytes", value.offsetBytes);
    field("type", value.type);
}

void fields(auto& field, ValueType& value) {
    field("kind", value.kind);
    field("name", value.name);
    field("bytes", value.bytes);
    field("element", value.element);
    field("inner", value.inner);
    field("length", value.length);
    field("members", value.members);
}

void fields(auto& field, OutlineVariable& value) {
    field("object", value.object);
    field("function", value.function);
    field("begin", value.begin);
    field("end", value.end);
    field("line", value.line);
    field("is_parameter", value.isParameter);
}

void fields(auto& field, OutlineFunction& value) {
    field("name", value.name);
    field("file", value.file);
    field("line", value.line);
    field("last_line", value.lastLine);
}

void fields(auto& field, OutlineLoop& value) {
    field("function", value.function);
    field("parent", value.parent);
    field("line", value.line);
    field("last_line", value.lastLine);
}

void fields(auto& field, ProgramOutline& value) {
    field("types", value.types);
    field("functions", value.functions);
    field("loops", value.loops);
    field("variables", value.variables);
}

void fields(auto& field, InstrumentedKernel& value) {
    field("name", value.name);
    field("source", value.source);
    field("sites", value.sites);
    field("objects", value.objects);
    field("scratch_bytes", value.scratchBytes);
    field("purpose", value.purpose);
    field("outline", value.outline);
    field("uses_groups", value.usesGroups);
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
