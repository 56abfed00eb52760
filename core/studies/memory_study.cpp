#include "core/studies/memory_study.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/data/csv.h"
#include "core/report/common_fields.h"

#include <algorithm>
#include <cmath>

namespace clwb {
namespace {

const MemoryPoint* largestOf(const std::vector<MemoryPoint>& points, Strategy strategy) {
    const auto found = std::find_if(points.rbegin(), points.rend(), [&](const MemoryPoint& point) {
        return point.strategy == strategy && point.isGood();
    });
    return found == points.rend() ? nullptr : &*found;
}

} // namespace

void fields(auto& field, MemoryStudy& value) {
    int format = 1;
    field("format", format);
    field("status", value.status);
    field("devices", value.devices);
    field("diagnostics", value.diagnostics);
    field("points", value.points);
}

std::vector<MemoryRequest> MemoryStudy::requests(const std::string& device, std::uint64_t largestBytes) {
    std::vector<MemoryRequest> all;
    for (std::uint64_t bytes = 4096; bytes <= largestBytes; bytes *= 4)
        for (const Strategy strategy : allStrategies)
            all.push_back({device, strategy, bytes});
    return all;
}

bool MemoryStudy::add(const MemoryRequest& request, MemoryReply reply) {
    if (!reply.devices.empty())
        devices = reply.devices;
    if (reply.point) {
        points.push_back(*reply.point);
        status = std::min(status, reply.status);
        return true;
    }
    // A driver may crash on one strategy and still run the others.
    if (!points.empty() && (reply.status == Status::Crashed || reply.status == Status::DriverError)) {
        points.push_back(
            {.strategy = request.strategy, .bytes = request.bytes, .problem = reply.diagnostics.front().message});
        status = std::min(status, reply.status);
        return true;
    }
    status = reply.status;
    diagnostics = std::move(reply.diagnostics);
    return false;
}

const MemoryPoint* MemoryStudy::bestFor(std::uint64_t bytes, bool allowsSvm) const {
    const auto isUsable = [allowsSvm](const MemoryPoint& point) {
        return point.isGood() && (allowsSvm || !usesSvm(point.strategy));
    };
    const auto rank = [&](const MemoryPoint& point) {
        return std::tuple(!isUsable(point), point.strategy == Strategy::UseUnaligned,
                          std::abs(std::log(static_cast<double>(point.bytes) / static_cast<double>(bytes))),
                          point.bytes, point.tripNs);
    };
    const auto best = std::ranges::min_element(points, {}, rank);
    return best == points.end() || !isUsable(*best) ? nullptr : &*best;
}

std::optional<bool> MemoryStudy::appearsZeroCopy(Strategy strategy) const {
    constexpr std::uint64_t leastBytesToTell = std::uint64_t{16} << 20;
    const MemoryPoint* point = largestOf(points, strategy);
    if (strategy == Strategy::WriteRead || strategy == Strategy::CopyHostPtr || strategy == Strategy::Pinned)
        return false;
    if (!point || point->bytes < leastBytesToTell)
        return std::nullopt;
    // Some drivers put the copy off until the first launch, so that launch must be quick too.
    return point->driverNs * 5 < point->memcpyNs &&
           point->firstKernelNs < 2 * point->residentKernelNs + point->memcpyNs / 5;
}

std::string MemoryStudy::findings() const {
    std::vector<std::string> zeroCopy, rates;
    for (const Strategy strategy : allStrategies) {
        if (appearsZeroCopy(strategy) == true)
            zeroCopy.emplace_back(titleOf(strategy));
        if (const MemoryPoint* point = largestOf(points, strategy); point && point->writeNs && point->readNs) {
            const auto rate = [&](std::int64_t time) {
                return rateText(static_cast<double>(point->bytes), static_cast<double>(time));
            };
            rates.push_back(formatted("{} of {} memory is written at {} and read at {}", bytesText(point->bytes),
                                      strategy == Strategy::Pinned ? "pinned" : "ordinary", rate(*point->writeNs),
                                      rate(*point->readNs)));
        }
    }
    const auto unsupported = std::ranges::find(points, true, &MemoryPoint::isUnsupported);
    return (!appearsZeroCopy(Strategy::MappedAlloc) ? "Below 16 MiB, zero-copy cannot be told."
            : zeroCopy.empty()                      ? "No strategy appears zero-copy."
                                                    : "Zero-copy, it appears: " + joined(zeroCopy, "; ") + ".") +
           (rates.empty() ? "" : "\nSingle transfers: " + joined(rates, "; ") + ".") +
           (unsupported == points.end() ? "" : "\n" + unsupported->problem + ".");
}

std::string MemoryStudy::csv() const {
    std::string text =
        csvLine({"strategy", "bytes", "samples", "trip_ns", "in_ns", "kernel_ns", "out_ns", "zero_copy", "problem"});
    for (const MemoryPoint& point : points) {
        const auto time = [&](std::int64_t value) { return point.isGood() ? std::to_string(value) : ""; };
        text += csvLine({nameOf(point.strategy), std::to_string(point.bytes), std::to_string(point.samples),
                         time(point.tripNs), time(point.inNs), time(point.kernelNs), time(point.outNs),
                         !appearsZeroCopy(point.strategy)   ? "unknown"
                         : *appearsZeroCopy(point.strategy) ? "yes"
                                                            : "no",
                         point.problem});
    }
    return text;
}

Json toJson(const MemoryStudy& study) {
    Json json = encode(study);
    json["zero_copy"] = Json::array();
    for (const Strategy strategy : allStrategies)
        if (study.appearsZeroCopy(strategy) == true)
            json["zero_copy"].push_back(nameOf(strategy));
    return json;
}

} // namespace clwb
