#include "core/plan/plan.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/data/data_formats.h"
#include "core/plan/plan_steps.h"
#include "core/plan/plan_values.h"

#include <algorithm>

namespace clwb {
namespace {

/// The file that is expected of whole structs, for one of their fields. The buffer's tolerance is for the float fields,
/// so that it cannot hide a wrong index or count beside them.
Expectation sharedExpectation(const Plan& plan, const BufferSpec& spec, const FieldSpec* given,
                              const PlannedBuffer& field) {
    Tolerance tolerance = given ? given->tolerance : Tolerance{};
    if (tolerance == Tolerance{} && isFloating(field.type.scalar))
        tolerance = spec.tolerance;
    return planExpectation(plan, spec.expect, tolerance, field, field.name, plan.buffers[field.root].pointer);
}

/// A struct's own fill is that of each field which has none, and so is the file that is expected of it.
void planFields(Plan& plan, const BufferSpec& spec, const StructArraySpec& structs, std::size_t root) {
    const auto nameOfField = [&](std::size_t field) { return plan.buffers[field].name.substr(spec.name.size() + 1); };
    std::vector<std::string> names;
    std::ranges::transform(plan.fieldsOf(root), std::back_inserter(names), nameOfField);
    const std::string pointer = plan.buffers[root].pointer;
    for (const auto& given : structs.fields)
        if (std::ranges::count(names, given.first) == 0)
            refuse(pointerTo(pointer + "/fields", given.first),
                   formatted("{} has no field {}: {}", structs.record, inQuotes(given.first),
                             choiceHint(given.first, names)));
    const bool expectsFile = spec.expect.kind == Values::Kind::File;
    if (!names.empty() && spec.expect.kind != Values::Kind::None && !expectsFile)
        refuse(pointer + "/expect",
               formatted("{} holds structs: give its fields their expectations, or expect a file", spec.name));
    // A raw file also has the bytes that no field covers: padding, and members that the source's text does not show.
    if (spec.fill.kind == Values::Kind::File && dataFormatOf(spec.fill.file) == DataFormat::Raw)
        plan.buffers[root].fill =
            planValues(plan, spec.fill, ValueUse::Fill, plan.buffers[root], spec.name, pointer + "/fill");
    for (const std::size_t index : plan.fieldsOf(root)) {
        PlannedBuffer& field = plan.buffers[index];
        const FieldSpec* given = findNamed(structs.fields, nameOfField(index));
        const bool hasOwnFill = given && given->fill.kind != Values::Kind::None;
        field.fill = planValues(plan, hasOwnFill ? given->fill : spec.fill, ValueUse::Fill, field, field.name,
                                (hasOwnFill ? field.pointer : pointer) + "/fill");
        if (expectsFile && (!given || given->expect.kind == Values::Kind::None))
            field.expect = sharedExpectation(plan, spec, given, field);
        else if (given)
            field.expect = planExpectation(plan, given->expect, given->tolerance, field, field.name, field.pointer);
    }
}

void planContents(Plan& plan, const Experiment& experiment) {
    for (std::size_t i = 0; i < experiment.buffers.size(); ++i) {
        const BufferSpec& spec = experiment.buffers[i];
        PlannedBuffer& buffer = plan.buffers[i];
        checkHostAccess(buffer, spec.upload, true, buffer.pointer + "/upload");
        checkHostAccess(buffer, spec.download, false, buffer.pointer + "/download");
        if (const auto* structs = spec.as<StructArraySpec>())
            planFields(plan, spec, *structs, i);
        if (!plan.fieldsOf(i).empty())
            continue;
        buffer.fill = planValues(plan, spec.fill, ValueUse::Fill, buffer, spec.name, buffer.pointer + "/fill");
        buffer.expect = planExpectation(plan, spec.expect, spec.tolerance, buffer, spec.name, buffer.pointer);
    }
}

} // namespace

PlannedBuffer Plan::resultOfSnapshot(const PlannedStep& snapshot) const {
    PlannedBuffer result = buffers[snapshot.buffer];
    if (snapshot.every == 0)
        return result;
    const std::uint64_t columns = result.shape.empty() ? result.count : result.shape.back();
    result.name = snapshot.spec.resultName();
    result.count *= snapshot.snapshots;
    result.shape = {result.count / columns, columns};
    result.storage = LinearStorage{};
    return result;
}

Plan makePlan(const Experiment& experiment, const Target& target) {
    Plan plan = planLayout(experiment, target);
    planContents(plan, experiment);
    planSteps(plan, experiment);
    return plan;
}

} // namespace clwb
