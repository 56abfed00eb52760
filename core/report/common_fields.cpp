#include "core/report/common_fields.h"

namespace clwb {
namespace {

InfoValue valueOf(const Json& json) {
    if (json.is_null())
        return {};
    if (json.is_boolean())
        return json.get<bool>();
    if (json.is_number())
        return json.get<std::uint64_t>();
    if (json.is_string())
        return json.get<std::string>();
    if (json.empty() || json.at(0).is_string())
        return json.get<std::vector<std::string>>();
    if (json.at(0).is_number())
        return json.get<std::vector<std::uint64_t>>();
    std::vector<NamedVersion> entries;
    for (const Json& entry : json)
        entries.push_back({entry.at("name"), entry.at("version")});
    return entries;
}

} // namespace

void fields(auto& field, NamedVersion& value) {
    field("name", value.name);
    field("version", value.version);
}

void infoField(FieldWriter& field, const Info& info) {
    Json answers = Json::object(), errors = Json::object();
    for (const InfoEntry& entry : info) {
        answers[entry.key] = std::visit(
            []<class T>(const T& value) {
                if constexpr (std::is_same_v<T, std::monostate>)
                    return Json();
                else
                    return encode(value);
            },
            entry.value);
        if (!entry.error.empty())
            errors[entry.key] = entry.error;
    }
    field.object["info"] = std::move(answers);
    if (!errors.empty())
        field.object["errors"] = std::move(errors);
}

void infoField(FieldReader& field, Info& info) {
    const Json errors = field.object.value("errors", Json::object());
    for (const auto& item : field.object.at("info").items())
        info.push_back({item.key(), valueOf(item.value()), errors.value(item.key(), "")});
}

} // namespace clwb
