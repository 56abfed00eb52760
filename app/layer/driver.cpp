#include "app/layer/driver.h"

#include <cstdlib>

namespace clwb::capturing {
namespace {

struct OpenLog {
    Log log;
    std::mutex mutex;
    std::unordered_map<std::string, NoteId> names;
};

OpenLog* opened = nullptr;

} // namespace

cl_icd_dispatch driver;

void openLog() {
    const char* folder = std::getenv(logVariable);
    if (!folder)
        throw std::runtime_error("no capture is running");
    opened = new OpenLog{Log(folder)};
}

const Log& captureLog() {
    return opened->log;
}

NoteId noteOfName(const std::string& name) {
    const std::lock_guard lock(opened->mutex);
    const auto found = opened->names.find(name);
    return found != opened->names.end() ? found->second
                                        : opened->names.emplace(name, opened->log.add({.name = name})).first->second;
}

} // namespace clwb::capturing
