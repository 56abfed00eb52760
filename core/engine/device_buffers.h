#pragma once

#include "core/engine/command_recorder.h"
#include "core/engine/host_data.h"

namespace clwb {

/// The memory objects and samplers of a run.
class DeviceBuffers {
public:
    DeviceBuffers(const Setup& setup, const HostData& data);
    ~DeviceBuffers();
    DeviceBuffers(const DeviceBuffers&) = delete;
    DeviceBuffers& operator=(const DeviceBuffers&) = delete;

    /// Makes them all, and gives them their initial values through `queue`. Warnings go into the report.
    void create(CommandRecorder& recorder, const Queue& queue, Report& report);
    void setArguments(cl::Kernel& kernel, const std::vector<BoundArgument>& arguments);

    /// For each of the plan's buffers.
    const std::vector<Memory>& memories() const { return m_memories; }
    Region valuesOf(std::size_t buffer) const;
    Region guardOf(std::size_t root) const;

private:
    void createRoot(CommandRecorder& recorder, const Queue& queue, std::size_t root);
    void createViews(Report& report);

    const Setup& m_setup;
    const HostData& m_data;
    std::vector<Memory> m_memories;
    std::vector<cl::Sampler> m_samplers;
};

} // namespace clwb
