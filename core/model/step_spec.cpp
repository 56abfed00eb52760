#include "core/model/step_spec.h"

namespace clwb {

std::string StepSpec::key() const {
    return std::visit([](const auto& kind) { return kind.key; }, action);
}

const char* StepSpec::meaning() const {
    return std::visit([](const auto& kind) { return kind.meaning; }, action);
}

bool StepSpec::isQueued() const {
    return std::visit([](const auto& kind) { return kind.isQueued; }, action);
}

std::vector<StepField> StepSpec::fields() {
    return std::visit([](auto& kind) { return kind.fields(); }, action);
}

const std::string& StepSpec::subject() const {
    const StepField first = fields().front();
    if (const auto* kernel = std::get_if<step_field::KernelName>(&first.member))
        return *kernel->name;
    if (const auto* buffer = std::get_if<step_field::BufferName>(&first.member))
        return *buffer->name;
    return *std::get<step_field::Formula>(first.member).text;
}

StepResult* StepSpec::result() {
    return std::visit(
        [](auto& kind) -> StepResult* {
            if constexpr (requires { kind.result; })
                return &kind.result;
            else
                return nullptr;
        },
        action);
}

std::size_t endOfStep(const std::vector<StepSpec>& steps, std::size_t index) {
    std::size_t end = index + 1;
    while (end < steps.size() && steps[end].depth > steps[index].depth)
        ++end;
    return end;
}

std::string pointerOfStep(const std::vector<StepSpec>& steps, std::size_t index) {
    std::size_t position = 0;
    for (std::size_t earlier = index; earlier-- > 0;) {
        if (steps[earlier].depth < steps[index].depth)
            return pointerTo(pointerOfStep(steps, earlier) + "/steps", position);
        position += steps[earlier].depth == steps[index].depth ? 1 : 0;
    }
    return pointerTo("/steps", position);
}

} // namespace clwb
