#include "core/host/reference_call.h"

#include "core/base/format.h"

#include <cstring>

namespace clwb {

std::vector<std::size_t> unfilledPartsOf(const Plan& plan, std::size_t root) {
    std::vector<std::size_t> parts = plan.fieldsOf(root);
    if (parts.empty())
        parts.push_back(root);
    std::erase_if(parts, [&](std::size_t part) { return plan.isFilled(part); });
    return parts;
}

void fillWithInvertedPoison(const ArrayView& array) {
    const std::size_t size = sizeOf(array.type.scalar);
    const std::uint64_t inverted = ~poisonBits(array.type.scalar);
    fillArray(array, [&](std::uint64_t, std::uint64_t count, std::byte* to) {
        for (std::uint64_t k = 0; k < count; ++k)
            std::memcpy(to + k * size, &inverted, size);
    });
}

const BoundArgument* valueArgumentNamed(const Schedule& schedule, const std::string& name) {
    for (const ScheduledStep& step : schedule.steps)
        for (const BoundArgument& argument : step.arguments)
            if (argument.parameter.name == name && !argument.value.empty())
                return &argument;
    return nullptr;
}

std::string keyOfParameter(const ReferenceParameter& parameter, const Plan& plan, const Schedule& schedule,
                           const std::vector<std::string>& fillKeys) {
    std::string key(1, '\0');
    if (parameter.buffer) {
        const PlannedBuffer& buffer = plan.buffers[*parameter.buffer];
        key += formatted("{} {} {} {}", *parameter.buffer, buffer.firstElement, buffer.count, fillKeys[buffer.root]);
        for (const std::size_t field : plan.fieldsOf(buffer.root)) // the outputs are found by index
            key += formatted(" {}", field);
        return key;
    }
    const Number number = numberNamed(plan, parameter.name).value_or(0);
    key += (number.isInteger() ? "" : "real ") + number.text();
    if (const BoundArgument* argument = valueArgumentNamed(schedule, parameter.name))
        key.append(argument->parameter.typeName)
            .append(reinterpret_cast<const char*>(argument->value.data()), argument->value.size());
    return key;
}

} // namespace clwb
