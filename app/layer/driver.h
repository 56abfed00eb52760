#pragma once

#include "core/capture_log/log.h"

#include <CL/cl_layer.h>

#include <mutex>
#include <unordered_map>

// What all parts of the layer share. The application may call OpenCL from its exit handlers and from a driver's
// callbacks. So nothing here is ever destroyed, and no lock is held during a call of the driver.
namespace clwb::capturing {

/// The calls below the layer.
extern cl_icd_dispatch driver;

/// Opens the log that the environment names. Throws if there is none.
void openLog();
const Log& captureLog();

/// The note that holds this name, which is written once in each process.
NoteId noteOfName(const std::string& name);

/// Does bookkeeping whose failure must cost the capture and not the application. False if it failed.
template <class Work>
bool guarded(const Work& work) noexcept {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        captureLog().reportFailure(error.what());
        return false;
    }
}

/// The answer of a clGet*Info call, or zero if the call fails.
template <class Value, class Call, class... Arguments>
Value infoOf(Call call, Arguments... arguments) {
    Value value{};
    return call(arguments..., sizeof(Value), &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <class Element, class Call, class... Arguments>
std::vector<Element> listInfoOf(Call call, Arguments... arguments) {
    std::size_t bytes = 0;
    if (call(arguments..., 0, nullptr, &bytes) != CL_SUCCESS)
        return {};
    std::vector<Element> list(bytes / sizeof(Element));
    return call(arguments..., bytes, list.data(), nullptr) == CL_SUCCESS ? list : std::vector<Element>();
}

template <class Call, class... Arguments>
std::string textInfoOf(Call call, Arguments... arguments) {
    std::vector<char> text = listInfoOf<char>(call, arguments...);
    text.push_back('\0');
    return text.data();
}

/// What the layer knows of each object of one kind. Drivers reuse handles, so each creation replaces the entry.
template <class State>
class HandleMap {
public:
    /// Null for a handle that is not known.
    std::shared_ptr<State> find(const void* handle) const {
        const std::lock_guard lock(m_mutex);
        const auto found = m_states.find(handle);
        return found == m_states.end() ? nullptr : found->second;
    }
    void set(const void* handle, std::shared_ptr<State> state) {
        const std::lock_guard lock(m_mutex);
        m_states[handle] = std::move(state);
    }
    void erase(const void* handle) {
        const std::lock_guard lock(m_mutex);
        m_states.erase(handle);
    }

private:
    mutable std::mutex m_mutex;
    std::unordered_map<const void*, std::shared_ptr<State>> m_states;
};

/// The one map of this kind of state.
template <class State>
HandleMap<State>& known() {
    static auto* map = new HandleMap<State>;
    return *map;
}

} // namespace clwb::capturing
