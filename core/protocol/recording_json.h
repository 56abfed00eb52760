#pragma once

// The JSON of the requests to record and to profile, and of a recording. Only message_json.h includes this.

#include "core/profile/profile.h"
#include "core/report/common_fields.h"

namespace clwb {

/// Values of the device's own layout go as a string of their bytes.
template <class T>
void bytesField(FieldWriter& field, const char* key, const std::vector<T>& values) {
    field.object[key] = std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

template <class T>
void bytesField(FieldReader& field, const char* key, std::vector<T>& values) {
    const auto& bytes = field.object.at(key).get_ref<const std::string&>();
    values.resize(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
}

void fields(auto& field, StepPass& value) {
    field("step", value.step);
    field("pass", value.pass);
}

void fields(auto& field, WatchedMemory& value) {
    field("name", value.name);
    field("scalar", value.scalar);
    field("offset_bytes", value.offsetBytes);
    field("bytes", value.bytes);
    field("before", value.before);
}

void fields(auto& field, RecordRequest& value) {
    field("watched", value.watched);
    field("step", value.step);
    field("pass", value.pass);
    field("item", value.item);
    field("only_this_item", value.onlyThisItem);
    field("first_step", value.firstStep);
    field("may_run_plain_kernels", value.mayRunPlainKernels);
}

void fields(auto& field, RecordedLaunch& value) {
    field("at", value.at);
    field("passes", value.passes);
    field("has_counter", value.hasCounter);
    field("label", value.label);
    field("dimensions", value.dimensions);
    field("global", value.global);
    field("local", value.local);
    field("offset", value.offset);
    field("chose_local_size", value.choseLocalSize);
    field("follows_fault", value.followsFault);
}

void fields(auto& field, RecordedMemory& value) {
    field("buffer", value.buffer);
    field("allocation", value.allocation);
    field("offset_bytes", value.offsetBytes);
    field("size_bytes", value.sizeBytes);
    field("pixel_bytes", value.pixelBytes);
}

void fields(auto& field, RecordedItem& value) {
    field("local_index", value.localIndex);
    field("event_count", value.header.events);
    field("steps", value.header.steps);
    field("watched_step", value.header.watchedStep);
    field("stopped", value.header.wasStopped);
    field("finding_codes", value.header.findingCodes);
    field("finding_steps", value.header.findingSteps);
    bytesField(field, "events", value.events);
}

void fields(auto& field, PlainDifference& value) {
    field("buffer", value.buffer);
    field("index", value.index);
    field("kind", value.kind);
    field("recorded", value.recorded);
    field("plain", value.plain);
}

void fields(auto& field, PlainComparison& value) {
    field("compared", value.compared);
    field("different", value.different);
    field("first", value.first);
}

void fields(auto& field, Recording& value) {
    field("kernel", value.kernel);
    field("launch", value.launch);
    field("item", value.item);
    field("group_start", value.groupStart);
    field("group_size", value.groupSize);
    field("first_step", value.firstStep);
    field("memories", value.memories);
    field("items", value.items);
    field("comparison", value.comparison);
}

void fields(auto& field, LastWrite& value) {
    field("at", value.at);
    field("label", value.label);
    field("items", value.items);
    field("is_filled", value.isFilled);
    field("may_have_missed_writes", value.mayHaveMissedWrites);
    field("may_not_have_written", value.mayNotHaveWritten);
    field("items_with_faults", value.itemsWithFaults);
    field("plain_run_differs", value.plainRunDiffers);
    field("chose_local_size", value.choseLocalSize);
}

void fields(auto& field, RecordReply& value) {
    outcomeFields(field, value);
    field("last_write", value.lastWrite);
    field("recording", value.recording);
}

void fields(auto& field, HardwareModel& value) {
    field("lanes", value.lanes);
    field("sector_bytes", value.sectorBytes);
    field("banks", value.banks);
    field("bank_bytes", value.bankBytes);
}

void fields(auto& field, ProfileRequest& value) {
    field("step", value.step);
    field("pass", value.pass);
    field("model", value.model);
    field("takes_lanes_from_device", value.takesLanesFromDevice);
    field("may_run_plain_kernels", value.mayRunPlainKernels);
}

} // namespace clwb
