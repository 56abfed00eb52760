#include "core/report/overview.h"

#include "core/report/json_fields.h"

#include <cstring>

namespace clwb {

void fields(auto& field, Overview& value) {
    field("low", value.low);
    field("high", value.high);
    field("counts", value.counts);
    field("non_finite", value.nonFinite);
}

// There are too many cells for a JSON object each. Both ends have the same protocol version, and so the same layout.
Json toJson(const Overview& overview) {
    Json json = encode(overview);
    json["cells"] =
        std::string(reinterpret_cast<const char*>(overview.cells.data()), overview.cells.size() * sizeof(OverviewCell));
    return json;
}

void fromJson(const Json& json, Overview& overview) {
    decode(json, overview);
    const auto& bytes = json.at("cells").get_ref<const std::string&>();
    overview.cells.resize(bytes.size() / sizeof(OverviewCell));
    std::copy_n(bytes.data(), overview.cells.size() * sizeof(OverviewCell),
                reinterpret_cast<char*>(overview.cells.data()));
}

} // namespace clwb
