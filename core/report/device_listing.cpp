#include "core/report/device_listing.h"

#include "core/report/common_fields.h"

namespace clwb {

void fields(auto& field, ListedFormat& value) {
    field("order", value.order);
    field("channel_type", value.channelType);
    field("read", value.read);
    field("write", value.write);
}

void fields(auto& field, ListedDriver& value) {
    field("file", value.file);
    field("library", value.library);
    field("platforms", value.platforms);
    field("devices", value.devices);
    field.ifSet("problem", value.problem);
}

void fields(auto& field, ListedDevice& value) {
    fields(field, value.summary);
    infoField(field, value.info);
    field("image_formats", value.imageFormats);
}

void fields(auto& field, ListedPlatform& value) {
    field("name", value.name);
    infoField(field, value.info);
    field("devices", value.devices);
}

void fields(auto& field, DeviceListing& value) {
    int format = 1;
    field("format", format);
    field("platforms", value.platforms);
    field("drivers", value.drivers);
    field("driver_search", value.driverSearch);
    field("diagnostics", value.diagnostics);
}

std::vector<DeviceSummary> DeviceListing::devices() const {
    std::vector<DeviceSummary> all;
    for (const ListedPlatform& platform : platforms)
        for (const ListedDevice& device : platform.devices)
            all.push_back(device.summary);
    return all;
}

Json toJson(const DeviceListing& listing) {
    return encode(listing);
}

void fromJson(const Json& json, DeviceListing& listing) {
    decode(json, listing);
}

DeviceListing parseListing(std::string_view fileBytes) {
    try {
        const Json json = parseJson(fileBytes);
        if (!json.is_object() || !json.contains("platforms"))
            throw std::runtime_error("it lists no platforms");
        if (json.value("format", 1) > 1)
            throw std::runtime_error("it is from a newer clworkbench");
        return decoded<DeviceListing>(json);
    } catch (const std::exception& error) {
        refuse(Code::FileError, {},
               std::string("this is no device report that can be read (") + error.what() +
                   "): make one with Export, or with 'clwb devices --json'");
    }
}

} // namespace clwb
