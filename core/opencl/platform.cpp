#include "core/opencl/platform.h"

#include "core/base/format.h"
#include "core/opencl/ask.h"
#include "core/queries/query_table.h"

#include <algorithm>
#include <cstring>

namespace clwb {
namespace {

/// A device that fails one query can still be listed and tried.
template <class T, class Object>
T infoOr(const Object& object, cl_uint name, T fallback) {
    try {
        return infoOf<T>(object, name);
    } catch (const OpenClError&) {
        return fallback;
    }
}

std::string problemOf(const cl::Device& device, const cl::Platform& platform) {
    // OpenCL 1.2 brought clGetKernelArgInfo, without which no argument can be bound by its name.
    for (const std::string& version :
         {infoOr<std::string>(device, CL_DEVICE_VERSION, ""), infoOr<std::string>(platform, CL_PLATFORM_VERSION, "")})
        if (const Abilities abilities{version}; abilities.hasVersion("1.0") && !abilities.hasVersion("1.2"))
            return formatted("it has OpenCL {}, and clworkbench needs 1.2 or later", splitWords(version)[1]);
    if (infoOr<cl_bool>(device, CL_DEVICE_AVAILABLE, CL_TRUE) == CL_FALSE)
        return "its driver reports it as not available";
    if (infoOr<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE, CL_TRUE) == CL_FALSE)
        return "its driver has no compiler";
    return {};
}

std::string cannotBeUsed(const DeviceSummary& device) {
    return formatted("{} cannot be used, because {}", device.name, device.problem);
}

DeviceSummary summarize(const cl::Device& device, const Platform& platform, std::size_t platformOrdinal) {
    const auto type = infoOr<cl_device_type>(device, CL_DEVICE_TYPE, 0);
    // Oclgrind claims every type at once; a simulator must not be preferred as a GPU.
    const bool isEverything = (type & CL_DEVICE_TYPE_GPU) != 0 && (type & CL_DEVICE_TYPE_CPU) != 0;
    return {.name = infoOr<std::string>(device, CL_DEVICE_NAME, "unnamed device"),
            .platform = platform.name,
            .kind = isEverything                               ? DeviceKind::Other
                    : (type & CL_DEVICE_TYPE_GPU) != 0         ? DeviceKind::Gpu
                    : (type & CL_DEVICE_TYPE_CPU) != 0         ? DeviceKind::Cpu
                    : (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceKind::Accelerator
                                                               : DeviceKind::Other,
            .alignmentBytes = std::max<cl_uint>(1, infoOr<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 0) / 8),
            .outOfOrder =
                (infoOr<cl_ulong>(device, CL_DEVICE_QUEUE_PROPERTIES, 0) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
            .images = infoOr<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT, CL_FALSE) != CL_FALSE,
            .platformOrdinal = platformOrdinal,
            .problem = problemOf(device, platform.handle),
            .driverVersion = infoOr<std::string>(device, CL_DRIVER_VERSION, "")};
}

std::string whyNoDevice(const std::string& platform) {
    if (platform == "rusticl")
        return "it offers only the drivers named in RUSTICL_ENABLE, such as radeonsi, iris or llvmpipe";
    if (platform == "Clover")
        return "Mesa's Clover serves only some older AMD cards; without one, it can be ignored";
    if (platform == "Portable Computing Language")
        return "it has no device: check POCL_DEVICES";
    return "it finds none of its hardware: check that the card is there, and that you may open its device files";
}

std::vector<ListedFormat> imageFormatsOf(const Device& device) {
    const cl::Context context(device.handle);
    std::map<std::pair<cl_uint, cl_uint>, ListedFormat> found;
    for (const cl_mem_flags flags : {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY}) {
        std::vector<cl::ImageFormat> formats;
        if (context())
            context.getSupportedImageFormats(flags, CL_MEM_OBJECT_IMAGE2D, &formats);
        for (const cl::ImageFormat& format : formats) {
            ListedFormat& listed = found[{format.image_channel_order, format.image_channel_data_type}];
            const auto plain = [](const std::string& name) { return name.substr(name.starts_with("CL_") ? 3 : 0); };
            listed.order = plain(symbolName(symbols::channelOrders, format.image_channel_order));
            listed.channelType = plain(symbolName(symbols::channelTypes, format.image_channel_data_type));
            (flags == CL_MEM_READ_ONLY ? listed.read : listed.write) = true;
        }
    }
    std::vector<ListedFormat> formats;
    for (const auto& entry : found)
        formats.push_back(entry.second);
    return formats;
}

} // namespace

Abilities abilitiesOf(const Device& device) {
    return {infoOr<std::string>(device.handle, CL_DEVICE_VERSION, ""),
            infoOr<std::string>(device.handle, CL_DEVICE_EXTENSIONS, "")};
}

void requireUsable(const Device& device) {
    if (!device.summary.problem.empty())
        refuse(Code::NoDevice, {}, cannotBeUsed(device.summary) + ": choose another device");
}

Machine findPlatforms(const LeftOutDrivers& leftOut, const ProgressSink& progress) {
    const Drivers drivers = loadDrivers(leftOut, progress);
    Machine machine{.drivers = drivers.listed, .driverSearch = drivers.search};
    for (const cl_platform_id id : drivers.platforms) {
        ListedDriver unknown; // a layer or a preloaded library can add a platform
        ListedDriver& driver = drivers.owners.contains(id) ? machine.drivers[drivers.owners.at(id)] : unknown;
        announceDriver(driver.library, progress);
        const cl::Platform handle(id);
        Platform& platform = machine.platforms.emplace_back(
            Platform{handle, infoOr<std::string>(handle, CL_PLATFORM_NAME, "unnamed platform"), {}, driver.library});
        std::vector<cl::Device> devices;
        handle.getDevices(CL_DEVICE_TYPE_ALL, &devices); // if this fails, the platform is listed without devices
        const auto ordinal =
            static_cast<std::size_t>(std::ranges::count(machine.platforms, platform.name, &Platform::name) - 1);
        for (const cl::Device& device : devices)
            platform.devices.push_back({device, id, summarize(device, platform, ordinal)});
        driver.platforms.push_back(platform.name);
        driver.devices += devices.size();
    }
    for (ListedDriver& driver : machine.drivers) {
        if (driver.problem.empty() && driver.devices == 0)
            driver.problem = driver.platforms.empty() ? "the ICD loader turned it down: it may lack cl_khr_icd"
                                                      : whyNoDevice(driver.platforms.front());
        if (leftOut.contains(driver.library))
            machine.warnings.push_back(
                {Severity::Warning, Code::DriverLeftOut,
                 formatted("the driver {} ({}): {}", driver.library, driver.file, driver.problem)});
    }
    progress({"choosing the device"});
    return machine;
}

DeviceListing describe(const Machine& machine, bool withImageFormats, const ProgressSink& progress) {
    DeviceListing listing{
        .drivers = machine.drivers, .driverSearch = machine.driverSearch, .diagnostics = machine.warnings};
    for (const Platform& platform : machine.platforms) {
        announceDriver(platform.library, progress);
        const HandleNamer name = [&](const void* handle) {
            return handle == platform.handle() ? platform.name : "another object";
        };
        const Abilities abilities{infoOr<std::string>(platform.handle, CL_PLATFORM_VERSION, ""),
                                  infoOr<std::string>(platform.handle, CL_PLATFORM_EXTENSIONS, "")};
        ListedPlatform& listed = listing.platforms.emplace_back(
            ListedPlatform{platform.name, ask(std::bind_front(clGetPlatformInfo, platform.handle()), platformQueries(),
                                              abilities, name)});
        for (const Device& device : platform.devices) {
            announceDriver(platform.library, progress); // restarts the client's time limit for each device
            if (!device.summary.problem.empty())
                listing.diagnostics.push_back({Severity::Warning, Code::NoDevice, cannotBeUsed(device.summary)});
            listed.devices.push_back(
                {device.summary,
                 ask(std::bind_front(clGetDeviceInfo, device.handle()), deviceQueries(), abilitiesOf(device), name),
                 withImageFormats && device.summary.images ? imageFormatsOf(device) : std::vector<ListedFormat>()});
        }
    }
    return listing;
}

} // namespace clwb
