#include "core/profile/profile.h"
#include "core/report/common_fields.h"

namespace clwb {

void fields(auto& field, Traffic& value) {
    field("global_read", value.globalRead);
    field("global_written", value.globalWritten);
    field("constant_read", value.constantRead);
    field("local_read", value.localRead);
    field("local_written", value.localWritten);
}

void fields(auto& field, LaneBytes& value) {
    field("lane", value.lane);
    field.ifSet("allocation", value.allocation);
    field("offset", value.offsetBytes);
    field("bytes", value.bytes);
}

void fields(auto& field, AccessProfile& value) {
    field("text", value.text);
    field("memory", value.memory);
    field("space", value.space);
    field("reads", value.reads);
    field("writes", value.writes);
    field("requests", value.requests);
    field("cost", value.cost);
    field("least_cost", value.leastCost);
    field("typical_request", value.typical);
}

void fields(auto& field, LineProfile& value) {
    field("file", value.file);
    field("line", value.line);
    field("executions", value.executions);
    field("sectors_per_request", value.sectorsPerRequest);
    field("least_sectors", value.leastSectors);
    field("bank_ways", value.bankWays);
    field("least_bank_ways", value.leastBankWays);
    field("divergence", value.divergence);
    field("active_lanes", value.activeLanes);
    field("bytes", value.traffic);
    field("flops", value.flops);
    field("cost", value.cost);
    field("accesses", value.accesses);
}

void fields(auto& field, ProfileFinding& value) {
    field("kind", value.kind);
    field("file", value.file);
    field("line", value.line);
    field("message", value.message);
    field("weight", value.weight);
}

void fields(auto& field, Profile& value) {
    field("kernel", value.kernel);
    field("file", value.file);
    field("step", value.at.step);
    field("pass", value.at.pass);
    field("passes", value.passes);
    field.ifSet("has_counter", value.hasCounter);
    field("label", value.label);
    field("global", value.global);
    field("local", value.local);
    field("chose_local_size", value.choseLocalSize);
    field("local_bytes", value.localBytes);
    field("groups", value.groups);
    field("groups_counted", value.groupsCounted);
    field.ifSet("executions_examined", value.executionsExamined);
    field("has_faults", value.hasFaults);
    field("lanes", value.model.lanes);
    field("lanes_are_from_device", value.lanesAreFromDevice);
    field("on_cpu", value.isOnCpu);
    field("sector_bytes", value.model.sectorBytes);
    field("banks", value.model.banks);
    field("bank_bytes", value.model.bankBytes);
    field("bytes", value.traffic);
    field("flops", value.flops);
    field("sectors", value.sectors);
    field("bank_ways", value.bankWays);
    field("lines", value.lines);
    field("findings", value.findings);
}

void fields(auto& field, ProfileReply& value) {
    outcomeFields(field, value);
    field("profile", value.profile);
}

Json toJson(const Profile& profile) {
    Json launch = encode(profile);
    Json json{{"profile", nullptr}, {"lines", launch["lines"]}, {"findings", launch["findings"]}};
    launch.erase("lines");
    launch.erase("findings");
    json["profile"] = std::move(launch);
    return json;
}

Json toJson(const ProfileReply& reply) {
    return encode(reply);
}

void fromJson(const Json& json, ProfileReply& reply) {
    decode(json, reply);
    if (!reply.profile)
        return;
    // The window draws the typical requests, and divides by the model's sizes.
    const HardwareModel& model = reply.profile->model;
    if (model != withinLimits(model))
        throw std::runtime_error("a profile's model has a size that is out of range");
    for (const LineProfile& line : reply.profile->lines)
        for (const AccessProfile& access : line.accesses)
            for (const LaneBytes& part : access.typical)
                if (part.lane >= model.lanes || part.bytes > recording_layout::mostValueBytes || part.offsetBytes < 0 ||
                    part.offsetBytes > std::int64_t{1} << 60)
                    throw std::runtime_error("a profile's request has a lane or an address that is out of range");
}

} // namespace clwb
