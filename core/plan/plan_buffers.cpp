#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/plan/plan.h"

#include <algorithm>

namespace clwb {
namespace {

constexpr std::uint64_t largestBufferBytes = std::uint64_t{1} << 56;

void forbid(bool present, const PlannedBuffer& buffer, std::string_view key, std::string_view reason) {
    if (present)
        refuse(pointerTo(buffer.pointer, key), formatted("{} {}: remove its '{}'", buffer.name, reason, key));
}

/// Completes "NAME …: remove its KEY".
const char* whyMisplaced(const MemorySpec& memory, const std::string& key) {
    return match(
        memory, [&](const ArraySpec&) { return key == "fields" ? "holds no structs" : "has no parent"; },
        [&](const StructArraySpec&) { return key == "type" ? "holds structs" : "has no parent"; },
        [&](const SubBufferSpec&) {
            return key == "fields" ? "is a sub-buffer, and has its parent's fields" : "is a sub-buffer";
        },
        [&](const ImageSpec&) {
            return key == "type"    ? "is an image, whose format gives its type"
                   : key == "count" ? "is an image, whose sides give its size"
                                    : "is an image";
        });
}

ElementType typeOfStructs(const PlannedBuffer& buffer, const Plan& plan) {
    if (const RecordType* record = findRecord(plan.records, buffer.record)) {
        if (record->sizeBytes > limits::recordBytes)
            refuse(
                Code::TooLarge, buffer.pointer + "/struct",
                formatted("{} has {}, and a struct may have at most {}: pass its large arrays as buffers of their own",
                          record->name, counted(record->sizeBytes, "byte"), counted(limits::recordBytes, "byte")));
        return record->asBytes();
    }
    std::vector<std::string> names;
    for (const RecordType& record : plan.records)
        names.push_back(record.name);
    refuse(buffer.pointer + "/struct", formatted("no kernel has a parameter of the struct {}: {}",
                                                 inQuotes(buffer.record), choiceHint(buffer.record, names)));
}

/// A shape gives the count, or must agree with it.
Int128 countOf(PlannedBuffer& buffer, const Extent& extent, const Scope& scope) {
    const std::string at = buffer.pointer + "/shape";
    if (!extent.shape.empty() && extent.shape.size() != 2)
        refuse(at, formatted("the shape of {} must be its rows and its columns", buffer.name));
    for (const Expr& size : extent.shape)
        buffer.shape.push_back(scope.size(size, at, "the shape of " + buffer.name, 1));
    const Int128 cells = buffer.shape.empty() ? 0 : Int128{buffer.shape[0]} * buffer.shape[1];
    if (extent.count.empty() && cells > 0)
        return cells;
    const std::uint64_t count = scope.size(extent.count, buffer.pointer + "/count", "the count of " + buffer.name, 1);
    if (cells > 0 && cells != count)
        refuse(at, formatted("{} has {}, and its shape {}: make them agree, or leave the count out", buffer.name,
                             counted(count, "element"), cells));
    return count;
}

void addFields(Plan& plan, std::size_t root) {
    const PlannedBuffer whole = plan.buffers[root];
    for (const RecordField& field : findRecord(plan.records, whole.record)->fields)
        plan.buffers.push_back({.name = whole.name + "." + field.name,
                                .pointer = pointerTo(whole.pointer + "/fields", field.name),
                                .origin = PlannedBuffer::Origin::Field,
                                .source = root,
                                .root = root,
                                .type = field.type,
                                .count = whole.count,
                                .flags = whole.flags,
                                .svm = whole.svm,
                                .shape = whole.shape,
                                .fieldOffsetBytes = field.offsetBytes});
}

void setCount(PlannedBuffer& buffer, Int128 count) {
    if (count > largestBufferBytes / buffer.type.sizeBytes())
        refuse(Code::TooLarge, buffer.pointer + "/count",
               formatted("{} has {} elements, which no device can hold: make it smaller", buffer.name, count));
    buffer.count = static_cast<std::uint64_t>(count);
}

void planImage(PlannedBuffer& buffer, const ImageSpec& image, const Scope& scope) {
    const std::string at = buffer.pointer + "/image";
    if (!image.depth.empty() && !image.layers.empty())
        refuse(at + "/layers",
               formatted("{} has a depth and layers, and OpenCL has no arrays of 3-D images: keep one", buffer.name));
    if (!image.depth.empty() && image.height.empty())
        refuse(at + "/height", formatted("{} has a depth and no height: give a 3-D image both", buffer.name));
    const auto side = [&](const Expr& text, const char* key) {
        return scope.size(text, pointerTo(at, key), formatted("the {} of {}", key, buffer.name), 1);
    };
    const auto sideIfGiven = [&](const Expr& text, const char* key) { return text.empty() ? 0 : side(text, key); };
    const ImageShape shape{image.format, side(image.width, "width"), sideIfGiven(image.height, "height"),
                           sideIfGiven(image.depth, "depth"), sideIfGiven(image.layers, "layers")};
    buffer.storage = shape;
    buffer.type = image.format.pixelType();
    buffer.count = 1;
    for (const std::uint64_t size : shape.sizes())
        setCount(buffer, Int128{buffer.count} * size);
    buffer.shape = {shape.rows() * shape.slices(), shape.width};
}

/// Gives a buffer its type and size, unless it is a sub-buffer: those wait until every parent is planned.
void planOwnMemory(PlannedBuffer& buffer, const MemorySpec& memory, const Plan& plan) {
    const Scope& scope = plan.scope;
    match(
        memory,
        [&](const ArraySpec& array) {
            if (!array.type)
                refuse(buffer.pointer + "/type",
                       formatted("{} has no type: give one, such as int or float4", buffer.name));
            buffer.type = *array.type;
            setCount(buffer, countOf(buffer, array.extent, scope));
        },
        [&](const StructArraySpec& structs) {
            buffer.record = structs.record;
            buffer.type = typeOfStructs(buffer, plan);
            setCount(buffer, countOf(buffer, structs.extent, scope));
        },
        [&](const SubBufferSpec&) { buffer.origin = PlannedBuffer::Origin::SubBuffer; },
        [&](const ImageSpec& image) { planImage(buffer, image, scope); });
}

/// clSVMAlloc takes a flag for the kernels' access, and none of the others.
void checkSvm(const PlannedBuffer& buffer) {
    if (buffer.svm == Svm::None || !buffer.ownsMemory())
        return;
    forbid(buffer.image() != nullptr, buffer, "svm", "is an image, and only a buffer can be shared virtual memory");
    if (const auto others = MemoryFlags{.pointer = buffer.flags.pointer, .host = buffer.flags.host}.names();
        !others.empty())
        refuse(Code::IllegalFlags, buffer.pointer + "/flags",
               formatted("{} is shared virtual memory, which cannot have {}: remove the flag, or the 'svm'",
                         buffer.name, joined(others, " or ")));
}

void checkSubBufferFlags(const PlannedBuffer& buffer, const PlannedBuffer& parent) {
    const std::string at = buffer.pointer + "/flags";
    const MemoryFlags& own = buffer.ownFlags;
    if (own.pointer != HostPointer::None)
        refuse(Code::IllegalFlags, at,
               formatted("{} is a sub-buffer and cannot have {}: set it on {}, whose memory it uses", buffer.name,
                         joined(MemoryFlags{.pointer = own.pointer}.names(), " or "), parent.name));
    const bool kernel = own.widensKernelAccessOf(parent.flags);
    if (kernel || own.widensHostAccessOf(parent.flags))
        refuse(Code::IllegalFlags, at,
               formatted("{} is {} but its parent {} is {}, and a sub-buffer cannot widen access: leave the flag out",
                         buffer.name, kernel ? nameOf(own.kernel) : nameOf(own.host), parent.name,
                         kernel ? nameOf(parent.flags.kernel) : nameOf(parent.flags.host)));
}

void planSubBuffer(PlannedBuffer& buffer, const BufferSpec& spec, const Plan& plan) {
    const SubBufferSpec& region = *spec.as<SubBufferSpec>();
    buffer.root = buffer.source = plan.requireBuffer(region.parent, buffer.pointer + "/parent");
    const PlannedBuffer& parent = plan.buffers[buffer.root];
    if (!parent.ownsMemory() || parent.image())
        refuse(buffer.pointer + "/parent", formatted("the parent of {} must be a whole buffer, and {} is {}", spec.name,
                                                     parent.name, parent.image() ? "an image" : "a sub-buffer itself"));
    forbid(region.type && region.type != parent.type, buffer, "type", "is a sub-buffer, and has its parent's type");
    forbid(spec.fill.kind != Values::Kind::None, buffer, "fill", "is a sub-buffer, and has its parent's contents");
    forbid(spec.upload != Via::Default, buffer, "upload", "is a sub-buffer, and is uploaded with its parent");
    forbid(spec.svm != Svm::None && spec.svm != parent.svm, buffer, "svm",
           "is a sub-buffer, and has its parent's kind of memory");
    forbid(parent.svm != Svm::None && spec.flags != MemoryFlags{}, buffer, "flags",
           "is a plain pointer into shared virtual memory");
    checkSubBufferFlags(buffer, parent);
    buffer.svm = parent.svm;
    buffer.type = parent.type;
    buffer.record = parent.record;
    buffer.flags = spec.flags.inheriting(parent.flags);
    buffer.reinterpret = spec.reinterpret || parent.reinterpret;
    if (!region.firstElement.empty())
        buffer.firstElement = plan.scope.size(region.firstElement, buffer.pointer + "/first_element",
                                              "the first element of " + spec.name, 0);
    buffer.count =
        static_cast<std::uint64_t>(std::min<Int128>(countOf(buffer, region.extent, plan.scope), largestBufferBytes));
    if (buffer.firstElement + buffer.count > parent.count)
        refuse(buffer.pointer + (buffer.firstElement < parent.count ? "/count" : "/first_element"),
               formatted("{} covers elements {} to {}, and {} ends at {}: move it or make it shorter", spec.name,
                         grouped(buffer.firstElement), grouped(buffer.firstElement + buffer.count - 1), parent.name,
                         grouped(parent.count - 1)));
}

} // namespace

bool overlap(const PlannedBuffer& a, const PlannedBuffer& b) {
    return a.root == b.root && a.firstElement < b.firstElement + b.count && b.firstElement < a.firstElement + a.count;
}

std::optional<std::size_t> Plan::findBuffer(std::string_view name) const {
    const auto found = std::ranges::find(buffers, name, &PlannedBuffer::name);
    return found == buffers.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - buffers.begin()));
}

std::vector<std::string> Plan::bufferNames() const {
    std::vector<std::string> names;
    for (const PlannedBuffer& buffer : buffers)
        names.push_back(buffer.name);
    return names;
}

std::vector<std::size_t> Plan::fieldsOf(std::size_t root) const {
    std::vector<std::size_t> fields;
    for (std::size_t i = 0; buffers[root].type.isRecord && i < buffers.size(); ++i)
        if (buffers[i].origin == PlannedBuffer::Origin::Field && buffers[i].root == root)
            fields.push_back(i);
    return fields;
}

bool Plan::isFilled(std::size_t buffer) const {
    const std::size_t owner = buffers[buffer].origin == PlannedBuffer::Origin::Field ? buffer : buffers[buffer].root;
    return buffers[owner].fill ||
           std::ranges::any_of(fieldsOf(owner), [this](std::size_t field) { return bool(buffers[field].fill); });
}

std::size_t Plan::requireBuffer(const std::string& name, const std::string& pointer) const {
    const auto index = findBuffer(name);
    if (index && buffers[*index].origin == PlannedBuffer::Origin::Field)
        refuse(pointer,
               formatted("{} is a field, and no buffer of its own: use {}", name, buffers[buffers[*index].root].name));
    if (index)
        return *index;
    refuse(pointer,
           formatted("{}: {}", name.empty() ? "a buffer must be named here" : "there is no buffer " + inQuotes(name),
                     choiceHint(name, bufferNames())));
}

Plan planLayout(const Experiment& experiment, const Target& target) {
    Plan plan{.scope = Scope::of(experiment.params, experiment.defines, target.alignmentBytes),
              .records = target.records};
    for (const BufferSpec& spec : experiment.buffers) {
        const std::size_t index = plan.buffers.size();
        const std::string pointer = pointerTo("/buffers", index);
        checkName(spec.name, pointer + "/name");
        if (plan.findBuffer(spec.name) || plan.scope.values.contains(spec.name))
            refuse(pointer + "/name", formatted("{} already names a buffer or a param: rename one", spec.name));
        plan.buffers.push_back({.name = spec.name,
                                .pointer = pointer,
                                .source = index,
                                .root = index,
                                .flags = spec.flags,
                                .ownFlags = spec.flags,
                                .svm = spec.svm,
                                .upload = spec.upload,
                                .download = spec.download,
                                .reinterpret = spec.reinterpret});
        for (const auto& misplaced : spec.misplacedKeys)
            forbid(true, plan.buffers.back(), misplaced.first, whyMisplaced(spec.memory, misplaced.first));
        planOwnMemory(plan.buffers.back(), spec.memory, plan);
        checkSvm(plan.buffers.back());
    }
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        if (!plan.buffers[i].ownsMemory())
            planSubBuffer(plan.buffers[i], experiment.buffers[i], plan);
    for (std::size_t i = 0; i < experiment.buffers.size(); ++i)
        if (plan.buffers[i].ownsMemory() && plan.buffers[i].type.isRecord)
            addFields(plan, i);
    return plan;
}

} // namespace clwb
