#include "core/model/experiment.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>

namespace clwb {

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
