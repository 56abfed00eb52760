#include "core/experiment/experiment.h"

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
    case StepKind::Upload:
    case StepKind::Download:
        break;
    }
    return {"via", "queue", "id", "after"};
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
