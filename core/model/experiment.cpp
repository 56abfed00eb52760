#include "core/model/experiment.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>

namespace clwb {

std::vector<std::string> keysOf(StepKind kind) {
    switch (kind) {
    case StepKind::Launch:
        return {"global", "local", "offset", "args", "bytes", "flops", "queue", "id", "after"};
    case StepKind::HostEdit:
        return {"value", "via", "queue", "id", "after"};
    case StepKind::Snapshot:
        return {"via", "as", "expect", "tolerance", "queue", "id", "after"};
    case StepKind::Copy:
        return {"to", "queue", "id", "after"};
    case StepKind::Clone:
        return {"as", "expect", "tolerance", "queue", "id", "after"};
    case StepKind::Alias:
        return {"as", "expect", "tolerance", "id"};
    case StepKind::Repeat:
        return {"counter", "swap", "steps"};
    case StepKind::Upload:
    case StepKind::Download:
        break;
    }
    return {"via", "queue", "id", "after"};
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

bool hasKey(StepKind kind, std::string_view key) {
    return std::ranges::count(keysOf(kind), key) > 0;
}

std::vector<Via> waysOf(StepKind kind) {
    switch (kind) {
    case StepKind::HostEdit:
        return {Via::Host, Via::Map};
    case StepKind::Snapshot:
        return {Via::Read, Via::Map, Via::Host};
    case StepKind::Upload:
        return {Via::Write, Via::Map, Via::Pinned};
    case StepKind::Download:
        return {Via::Read, Via::Map, Via::Pinned};
    default:
        return {Via::Default};
    }
}

const BufferSpec* Experiment::findBuffer(std::string_view name) const {
    const auto found = std::ranges::find(buffers, name, &BufferSpec::name);
    return found == buffers.end() ? nullptr : &*found;
}

void Experiment::set(const std::string& name, const Expr& value) {
    std::vector<std::string> known;
    for (Named<Expr>* list : {&params, &defines}) {
        for (auto& [key, old] : *list) {
            if (key == name) {
                old = value;
                return;
            }
            known.push_back(key);
        }
    }
    refuse("/params", formatted("there is no param or define {} to set: {}", inQuotes(name), choiceHint(name, known)));
}

} // namespace clwb
