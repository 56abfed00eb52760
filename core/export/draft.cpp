#include "core/export/draft.h"

#include "core/base/format.h"
#include "core/plan/unnamed_bytes.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace clwb::exporting {
namespace {

using Origin = PlannedBuffer::Origin;

Plan planOf(const Job& job, const Report& checked) {
    std::uint64_t alignmentBytes = 1;
    for (const DeviceSummary& device : checked.devices)
        alignmentBytes = std::max(alignmentBytes, device.alignmentBytes);
    return makePlan(job.experiment, {alignmentBytes, checked.build->records});
}

Schedule scheduleOf(const Plan& plan, const Report& checked) {
    std::vector<bool> outOfOrder;
    for (const QueueReport& queue : checked.queues)
        outOfOrder.push_back(queue.outOfOrder);
    return makeSchedule(plan, checked.build->kernels, outOfOrder);
}

std::string times(const Term& term, std::uint64_t factor) {
    return factor == 1 || term.text == "0" ? term.text : infix(term, "*", {std::to_string(factor)}, term.type).text;
}

} // namespace

void refuseExport(const std::string& pointer, const std::string& what) {
    refuse(Code::NotExportable, pointer, "cannot export " + what);
}

Draft::Draft(const Job& job, const Report& checked, ExportLanguage language)
    : job(job), checked(checked), dialect{language}, plan(planOf(job, checked)), schedule(scheduleOf(plan, checked)),
      names(dialect), sizes(dialect, names, plan.scope), folder(job), code(dialect) {
    // The user's names come first, so that ours give way to them.
    for (const auto& param : plan.scope.values)
        names.of(param.first);
    for (const PlannedBuffer& buffer : plan.buffers)
        names.of(buffer.name);
    if (job.sources.reference)
        reference = wrapReference(*job.sources.reference, job.sources.headers, plan);
    checks = makeCheckPlan(plan, schedule, job.sources, reference ? &*reference : nullptr, job.experiment.guard);
}

bool Draft::isPinned(std::size_t root) const {
    return std::ranges::any_of(
               plan.buffers,
               [&](const PlannedBuffer& buffer) { return buffer.root == root && buffer.upload == Via::Pinned; }) ||
           std::ranges::any_of(plan.steps, [&](const PlannedStep& step) {
               return step.via == Via::Pinned && plan.buffers[step.buffer].root == root;
           });
}

bool Draft::hasHostArray(std::size_t root) const {
    const PlannedBuffer& own = plan.buffers[root];
    if (own.type.storedLanes() != own.type.lanes || own.flags.pointer == HostPointer::Use || isPinned(root) ||
        schedule.writes(plan, root, true))
        return true;
    // Host arrays change names along with their buffers, if a step uses any.
    return own.holder && std::ranges::any_of(schedule.steps, [](const ScheduledStep& step) {
               return std::ranges::any_of(step.accesses, &Access::onHost);
           });
}

std::string Draft::hostOf(const PlannedBuffer& buffer) {
    return hasHostArray(buffer.root) ? names.of(buffer.name, "host") : valuesOf(buffer);
}

std::string Draft::bytesOf(const PlannedBuffer& buffer) {
    return hostOf(buffer) + dialect.pick(".size_bytes()", ".nbytes");
}

std::uint64_t Draft::guardBytesOf(std::size_t root) const {
    return checks.memory[root].guardElements * plan.buffers[root].type.sizeBytes();
}

std::uint64_t Draft::largestGuardBytes() const {
    std::uint64_t largest = 0;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        largest = std::max(largest, guardBytesOf(i));
    return largest;
}

std::string Draft::countOf(const PlannedBuffer& buffer, std::uint64_t lanes) const {
    for (const PlannedStep& step : plan.steps)
        if (step.every > 0 && step.spec.resultName() == buffer.name)
            return countOf(plan.buffers[step.buffer], lanes * step.snapshots);
    if (buffer.origin > Origin::SubBuffer)
        return countOf(plan.buffers[buffer.source], lanes);
    const BufferSpec& spec = *job.experiment.findBuffer(buffer.name);
    if (!spec.count().empty())
        return times(sizes.whole(spec.count()), lanes);
    const auto* image = spec.as<ImageSpec>();
    const Texts sides = image ? Texts{image->width, image->height, image->depth, image->layers} : spec.extent()->shape;
    Term product = sizes.whole(sides.front());
    for (const Expr& side : std::span(sides).subspan(1))
        if (!side.empty())
            product = infix(product, "*", sizes.whole(side), ScalarKind::Long);
    return times(product, lanes);
}

std::string Draft::firstOf(const PlannedBuffer& buffer, std::uint64_t lanes) const {
    if (buffer.origin == Origin::Alias)
        return firstOf(plan.buffers[buffer.source], lanes);
    const BufferSpec* spec = job.experiment.findBuffer(buffer.name);
    const SubBufferSpec* region = spec ? spec->as<SubBufferSpec>() : nullptr;
    return !region || region->firstElement.empty() ? "0" : times(sizes.whole(region->firstElement), lanes);
}

std::string Draft::placeOf(const PlannedBuffer& field) const {
    return formatted("{}, {}, {}", plan.buffers[field.root].type.sizeBytes(), field.fieldOffsetBytes, field.type.lanes);
}

void Draft::storeIfField(const PlannedBuffer& buffer) {
    if (buffer.origin == Origin::Field)
        code.add(call("set_field", {valuesOf(plan.buffers[buffer.root]), placeOf(buffer), valuesOf(buffer)}));
}

std::string Draft::transfer(const PlannedBuffer& buffer, bool toDevice, Via via, Texts arguments) const {
    const bool allowed = toDevice ? buffer.flags.hostMayWrite() : buffer.flags.hostMayRead();
    if (buffer.image() && via == Via::Map)
        refuseExport(buffer.pointer, formatted("a map of the image {}: use write and read", buffer.name));
    if (buffer.image() && !allowed)
        refuseExport(buffer.pointer + "/flags",
                     formatted("the image {}, which is {}: remove the flag", buffer.name, nameOf(buffer.flags.host)));
    if (toDevice && allowed && via == Via::Map && plan.buffers[buffer.root].flags.pointer == HostPointer::Use)
        return call("write_mapped_in_place", arguments);
    if (buffer.svm != Svm::None)
        return call(formatted("{}_svm{}", toDevice ? "write" : "read",
                              via != Via::Map             ? ""
                              : buffer.svm == Svm::Coarse ? "_mapped"
                                                          : "_directly"),
                    arguments);
    const char* way = buffer.image() ? "image" : !allowed ? "staged" : via == Via::Map ? "mapped" : "buffer";
    return call(formatted("{}_{}", toDevice ? "write" : "read", way), arguments);
}

std::string Draft::array(const PlannedValues& planned, const Values& written, const PlannedBuffer& target,
                         const ArrayLookup& arrays) {
    const ScalarKind kind = target.type.scalar;
    const std::string count = countOf(target, target.type.lanes);
    const auto entry = [&](const Expr& text, std::size_t k) {
        const Number& value = planned.numbers[k];
        const bool isPlain = Expression::parse(text).isNumber() && std::isfinite(value.real());
        if (!isPlain)
            return isFloating(kind) ? sizes.of(text).text : sizes.whole(text).text;
        return dialect.number(value);
    };
    switch (planned.kind) {
    case PlannedValues::Kind::None:
        return dialect.typedCall("poisoned", kind, {count});
    case PlannedValues::Kind::Constant:
        return dialect.typedCall("filled", kind, {count, dialect.number(planned.numbers[0])});
    case PlannedValues::Kind::File:
        return dialect.typedCall("load_npy", kind, {count, dialect.string(folder.addData(plan, planned, target))});
    case PlannedValues::Kind::Random:
        return dialect.typedCall(
            isFloating(kind) ? "random_reals" : "random_integers", kind,
            {count, entry(written.low, 0), entry(written.high, 1), formatted("{:#x}", planned.seed)});
    case PlannedValues::Kind::List: {
        Texts entries;
        for (const Expr& text : written.list) {
            const bool narrows = dialect.isCpp() && (kind == ScalarKind::Half || !Expression::parse(text).isNumber());
            entries.push_back(narrows ? sizes.as(kind, text) : entry(text, entries.size()));
        }
        return dialect.typedCall("listed", kind, {dialect.list(entries)});
    }
    case PlannedValues::Kind::Compiled:
        break;
    }
    try {
        return dialect.typedCall(
            "values_of", kind, {count, translateValues(dialect, sizes, arrays, Expression::parse(written.expression))});
    } catch (const ExpressionError& error) {
        refuseExport(planned.pointer, formatted("{}: {}", planned.what, error.what()));
    }
}

void Draft::require(const std::string& condition, const std::string& whyNot) {
    code.add(call("check.require", {condition, dialect.string(whyNot)}));
}

std::string Draft::structValue(const KernelParameter& parameter, const Argument& argument) {
    const RecordType record = withBytesGiven(*findRecord(plan.records, parameter.typeName), argument);
    const std::string variable = names.fresh(parameter.name), size = std::to_string(record.sizeBytes);
    code.let(variable, dialect.typedCall("filled", ScalarKind::UChar, {size, "0"}));
    for (const RecordField& field : record.fields) {
        const Texts& given = *findNamed(argument.fields, field.name);
        Texts lanes;
        for (std::size_t k = 0; k < field.type.lanes; ++k)
            lanes.push_back(sizes.as(field.type.scalar, given[k % given.size()]));
        code.add(call("set_field", {variable, size, std::to_string(field.offsetBytes), std::to_string(lanes.size()),
                                    dialect.typedCall("listed", field.type.scalar, {dialect.list(lanes)})}),
                 field.name);
    }
    return variable;
}

} // namespace clwb::exporting
