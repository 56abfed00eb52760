// The OpenCL layer that `clwb capture` has the ICD loader put between an application and its drivers.
#include "app/layer/events.h"
#include "app/layer/failed_calls.h"
#include "app/layer/kernels.h"
#include "app/layer/launches.h"
#include "app/layer/queues.h"
#include "app/layer/transfers.h"
#include "core/platform/shared_library.h"

#include <cstring>

namespace clwb::capturing {
namespace {

constexpr cl_uint dispatchEntries = sizeof(cl_icd_dispatch) / sizeof(void*);

/// An empty table, which passes every call on, if there is no capture to take part in.
cl_icd_dispatch start(cl_uint entries, const cl_icd_dispatch& below) noexcept {
    try {
        openLog();
        std::memcpy(&driver, &below, std::min(entries, dispatchEntries) * sizeof(void*));
        keepLoaded(reinterpret_cast<const void*>(driver.clEnqueueNDRangeKernel));
        cl_icd_dispatch hooks = driver;
        for (const auto hook :
             {hookObjects, hookPrograms, hookKernels, hookQueues, hookEvents, hookTransfers, hookLaunches})
            hook(hooks);
        ++captureLog().header().layersLoaded;
        return withFailuresListed(hooks);
    } catch (const std::exception&) {
        return {};
    }
}

} // namespace
} // namespace clwb::capturing

extern "C" {

cl_int clGetLayerInfo(cl_layer_info name, std::size_t size, void* value, std::size_t* sizeOut) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof(version)))
        return CL_INVALID_VALUE;
    if (value)
        std::memcpy(value, &version, sizeof(version));
    if (sizeOut)
        *sizeOut = sizeof(version);
    return CL_SUCCESS;
}

/// Each loader in the process calls this. Any loader's calls serve every driver's objects, so the first one's are used.
cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* below, cl_uint* entriesOut, const cl_icd_dispatch** calls) {
    using namespace clwb::capturing;
    if (!below || !entriesOut || !calls)
        return CL_INVALID_VALUE;
    static const cl_icd_dispatch table = start(entries, *below);
    *calls = &table;
    *entriesOut = std::min(entries, dispatchEntries);
    return CL_SUCCESS;
}
}
