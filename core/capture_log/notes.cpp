#include "core/capture_log/notes.h"

#include "core/capture_log/note_fields.h"

namespace clwb::capturing {

void fields(auto& field, Choice& value) {
    field("kernels", value.kernels);
    field("launches", value.launches);
}

void fields(auto& field, ProgramNote& value) {
    field("source", value.source);
    field("headers", value.headers);
    field("binary_hash", value.binaryHash);
    field("linked", value.linked);
    field("options", value.options);
    field("folder", value.folder);
}

void fields(auto& field, BinaryNote& value) {
    field("hash", value.hash);
    field("program", value.program);
}

void fields(auto& field, ImageNote& value) {
    field("type", value.type);
    field("order", value.order);
    field("channel_type", value.channelType);
    field("width", value.width);
    field("height", value.height);
    field("depth", value.depth);
    field("layers", value.layers);
}

void fields(auto& field, MemoryNote& value) {
    field("bytes", value.bytes);
    field("flags", value.flags);
    field("image", value.image);
    field("is_writable", value.isWritable);
}

void fields(auto& field, SamplerNote& value) {
    field("normalized", value.normalized);
    field("addressing", value.addressing);
    field("filter", value.filter);
}

void fields(auto& field, ArgumentNote& value) {
    field("size", value.size);
    field("bytes", value.bytes);
    field("memory", value.memory);
    field("first_byte", value.firstByte);
    field("memory_bytes", value.memoryBytes);
    field("sampler", value.sampler);
    field("obstacle", value.obstacle);
}

void fields(auto& field, LaunchNote& value) {
    field("entry", value.entry);
    field("program", value.program);
    field("offset", value.offset);
    field("arguments", value.arguments);
    field("memories", value.memories);
    field("obstacle", value.obstacle);
}

void fields(auto& field, Note& value) {
    field("name", value.name);
    field("queue", value.queue);
    field("program", value.program);
    field("build", value.build);
    field("binary", value.binary);
    field("launch", value.launch);
}

std::string serialized(const Note& note) {
    return cborOf(encode(note));
}

std::string serialized(const Choice& choice) {
    return cborOf(encode(choice));
}

Note parseNote(std::string_view bytes) {
    return decoded<Note>(parseCbor(bytes));
}

Choice parseChoice(std::string_view bytes) {
    return decoded<Choice>(parseCbor(bytes));
}

} // namespace clwb::capturing
