#include "core/report/device_listing.h"

#include "core/report/common_fields.h"

namespace clwb {
namespace {

void infoField(FieldWriter& field, const std::vector<InfoEntry>& info) {
    Json& object = field.object["info"] = Json::object();
    for (const InfoEntry& entry : info)
        object[entry.key] = std::visit([](const auto& value) { return Json(value); }, entry.value);
}

void infoField(FieldReader& field, std::vector<InfoEntry>& info) {
    for (const auto& item : field.object.at("info").items()) {
        const Json& value = item.value();
        info.push_back({item.key(), value.is_boolean()  ? InfoValue(value.get<bool>())
                                    : value.is_number() ? InfoValue(value.get<std::uint64_t>())
                                    : value.is_string() ? InfoValue(value.get<std::string>())
                                                        : InfoValue(value.get<std::vector<std::uint64_t>>())});
    }
}

} // namespace

void fields(auto& field, ListedDevice& value) {
    fields(field, value.summary);
    infoField(field, value.info);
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

DeviceListing listingFromJson(const Json& json) {
    return decoded<DeviceListing>(json);
}

} // namespace clwb
