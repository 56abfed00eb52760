#pragma once

#include "core/model/buffer_spec.h"
#include "core/model/step_spec.h"

namespace clwb {

// An experiment as the user wrote it. Any value of these types can be saved and read back, however unfinished;
// makePlan() decides whether it makes sense.

struct QueueSpec {
    std::string device;
    bool outOfOrder = false;
    bool profiling = true;

    bool operator==(const QueueSpec&) const = default;
};

enum class ContextType { FromDevices, Gpu, Cpu, All };
constexpr auto namesOf(ContextType) {
    return std::array{"", "gpu", "cpu", "all"};
}

struct Experiment {
    std::string schema; ///< where an editor finds the JSON Schema
    std::string title;
    std::string description;
    std::vector<std::string> sources;
    std::string options;
    std::vector<std::string> includeDirs;
    Named<Expr> params;
    Named<Expr> defines;
    std::vector<QueueSpec> queues{QueueSpec{}};
    ContextType contextType = ContextType::FromDevices;
    bool guard = true;
    std::vector<BufferSpec> buffers;
    std::vector<StepSpec> steps;
    std::string reference;
    Named<std::vector<Expr>> tune; ///< the values to try for params and defines
    std::vector<Expr> constraints; ///< which of their combinations to try

    const BufferSpec* findBuffer(std::string_view name) const;
    /// Null unless `buffer` is a sub-buffer of one that exists.
    const BufferSpec* parentOf(const BufferSpec& buffer) const {
        return buffer.as<SubBufferSpec>() ? findBuffer(buffer.parent()) : nullptr;
    }
    /// Changes a param or a define; throws a Failure if there is none of that name.
    void set(const std::string& name, const Expr& value);

    bool operator==(const Experiment&) const = default;
};

} // namespace clwb
