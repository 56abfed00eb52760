#include "core/report/overview.h"

#include "core/report/json_fields.h"

#include <cstring>

namespace clwb {

void fields(auto& field, OverviewRequest& value) {
    field("result", value.result);
    field("series", value.series);
    field("width", value.width);
    field("lanes", value.lanes);
    field("x", value.x);
    field("y", value.y);
    field("columns", value.columns);
    field("rows", value.rows);
    field("cells_across", value.cellsAcross);
    field("cells_down", value.cellsDown);
    field("bins", value.bins);
    field("only_lane", value.onlyLane);
}

void fields(auto& field, Overview& value) {
    field("low", value.low);
    field("high", value.high);
    field("counts", value.counts);
    field("non_finite", value.nonFinite);
}

Json toJson(const OverviewRequest& request) {
    return encode(request);
}

// There are too many cells for a JSON object each. Both ends have the same protocol version, and so the same layout.
Json toJson(const Overview& overview) {
    Json json = encode(overview);
    json["cells"] =
        std::string(reinterpret_cast<const char*>(overview.cells.data()), overview.cells.size() * sizeof(OverviewCell));
    return json;
}

OverviewRequest overviewRequestFromJson(const Json& json) {
    return decoded<OverviewRequest>(json);
}

Overview overviewFromJson(const Json& json) {
    auto overview = decoded<Overview>(json);
    const auto& bytes = json.at("cells").get_ref<const std::string&>();
    overview.cells.resize(bytes.size() / sizeof(OverviewCell));
    std::copy_n(bytes.data(), overview.cells.size() * sizeof(OverviewCell),
                reinterpret_cast<char*>(overview.cells.data()));
    return overview;
}

} // namespace clwb
