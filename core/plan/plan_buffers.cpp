#include "core/base/format.h"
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

ElementType typeOf(const PlannedBuffer& buffer, const BufferSpec& spec, const Plan& plan) {
    forbid(spec.record.empty() && !spec.fields.empty(), buffer, "fields", "holds no structs");
    if (spec.record.empty() && !spec.type)
        refuse(buffer.pointer + "/type", formatted("{} has no type: give one, such as int or float4", spec.name));
    if (spec.record.empty())
        return *spec.type;
    forbid(spec.type.has_value(), buffer, "type", "holds structs");
    if (const RecordType* record = findRecord(plan.records, spec.record))
        return record->asBytes();
    std::vector<std::string> names;
    for (const RecordType& record : plan.records)
        names.push_back(record.name);
    refuse(buffer.pointer + "/struct", formatted("no kernel has a parameter of the struct {}: {}",
                                                 inQuotes(spec.record), choiceHint(spec.record, names)));
}

/// A shape gives the count, or must agree with it.
Int128 countOf(PlannedBuffer& buffer, const BufferSpec& spec, const Scope& scope) {
    const std::string at = buffer.pointer + "/shape";
    if (!spec.shape.empty() && spec.shape.size() != 2)
        refuse(at, formatted("the shape of {} must be its rows and its columns", spec.name));
    for (const Expr& size : spec.shape)
        buffer.shape.push_back(scope.size(size, at, "the shape of " + spec.name, 1));
    const Int128 cells = buffer.shape.empty() ? 0 : Int128{buffer.shape[0]} * buffer.shape[1];
    if (spec.count.empty() && cells > 0)
        return cells;
    const std::uint64_t count = scope.size(spec.count, buffer.pointer + "/count", "the count of " + spec.name, 1);
    if (cells > 0 && cells != count)
        refuse(at, formatted("{} has {}, and its shape {}: make them agree, or leave the count out", spec.name,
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
                                .shape = whole.shape,
                                .fieldOffsetBytes = field.offsetBytes});
}

void planOwnMemory(PlannedBuffer& buffer, const BufferSpec& spec, const Plan& plan) {
    const Scope& scope = plan.scope;
    forbid(!spec.firstElement.empty(), buffer, "first_element", "has no parent");
    Int128 count = 0;
    if (spec.image) {
        forbid(spec.type.has_value(), buffer, "type", "is an image, whose format gives its type");
        forbid(!spec.count.empty(), buffer, "count", "is an image, whose width and height give its size");
        const std::string at = buffer.pointer + "/image";
        buffer.image = {spec.image->format,
                        scope.size(spec.image->width, at + "/width", "the width of " + spec.name, 1),
                        scope.size(spec.image->height, at + "/height", "the height of " + spec.name, 1)};
        buffer.type = spec.image->format.pixelType();
        count = Int128{buffer.image->width} * buffer.image->height;
        forbid(!spec.shape.empty(), buffer, "shape", "is an image");
        forbid(!spec.record.empty(), buffer, "struct", "is an image");
        buffer.shape = {buffer.image->height, buffer.image->width};
    } else {
        buffer.type = typeOf(buffer, spec, plan);
        buffer.record = spec.record;
        count = countOf(buffer, spec, scope);
    }
    if (count > largestBufferBytes / buffer.type.sizeBytes())
        refuse(Code::TooLarge, buffer.pointer + "/count",
               formatted("{} has {} elements, which no device can hold: make it smaller", spec.name, count));
    buffer.count = static_cast<std::uint64_t>(count);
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
    buffer.root = buffer.source = plan.requireBuffer(spec.parent, buffer.pointer + "/parent");
    const PlannedBuffer& parent = plan.buffers[buffer.root];
    if (!parent.ownsMemory() || parent.image)
        refuse(buffer.pointer + "/parent", formatted("the parent of {} must be a whole buffer, and {} is {}", spec.name,
                                                     parent.name, parent.image ? "an image" : "a sub-buffer itself"));
    forbid(spec.image.has_value(), buffer, "image", "is a sub-buffer");
    forbid(spec.type && spec.type != parent.type, buffer, "type", "is a sub-buffer, and has its parent's type");
    forbid(spec.fill.kind != Values::Kind::None, buffer, "fill", "is a sub-buffer, and has its parent's contents");
    forbid(spec.upload != Via::Default, buffer, "upload", "is a sub-buffer, and is uploaded with its parent");
    checkSubBufferFlags(buffer, parent);
    forbid(!spec.fields.empty(), buffer, "fields", "is a sub-buffer, and has its parent's fields");
    buffer.type = parent.type;
    buffer.record = parent.record;
    buffer.flags = spec.flags.inheriting(parent.flags);
    buffer.reinterpret = spec.reinterpret || parent.reinterpret;
    if (!spec.firstElement.empty())
        buffer.firstElement = plan.scope.size(spec.firstElement, buffer.pointer + "/first_element",
                                              "the first element of " + spec.name, 0);
    buffer.count = static_cast<std::uint64_t>(std::min<Int128>(countOf(buffer, spec, plan.scope), largestBufferBytes));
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
        plan.buffers.push_back(
            {.name = spec.name,
             .pointer = pointer,
             .origin = spec.parent.empty() ? PlannedBuffer::Origin::Declared : PlannedBuffer::Origin::SubBuffer,
             .source = index,
             .root = index,
             .flags = spec.flags,
             .ownFlags = spec.flags,
             .upload = spec.upload,
             .download = spec.download,
             .reinterpret = spec.reinterpret});
        if (spec.parent.empty())
            planOwnMemory(plan.buffers.back(), spec, plan);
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
