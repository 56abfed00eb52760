#include "core/report/memory_study.h"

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

void fields(auto& field, MemoryPoint& value) {
    field("strategy", value.strategy);
    field("bytes", value.bytes);
    field("samples", value.samples);
    field("trip_ns", value.tripNs);
    field("in_ns", value.inNs);
    field("kernel_ns", value.kernelNs);
    field("out_ns", value.outNs);
    field("driver_ns", value.driverNs);
    field("first_kernel_ns", value.firstKernelNs);
    field("resident_kernel_ns", value.residentKernelNs);
    field("memcpy_ns", value.memcpyNs);
    field("write_ns", value.writeNs);
    field("read_ns", value.readNs);
    field.ifSet("problem", value.problem);
}

void fields(auto& field, MemoryStudy& value) {
    int format = 1;
    field("format", format);
    field("status", value.status);
    field("devices", value.devices);
    field("diagnostics", value.diagnostics);
    field("points", value.points);
}

const char* titleOf(Strategy strategy) {
    constexpr std::array titles{"write and read",          "COPY_HOST_PTR",         "USE_HOST_PTR",
                                "USE_HOST_PTR, unaligned", "mapped ALLOC_HOST_PTR", "pinned staging"};
    return titles[static_cast<std::size_t>(strategy)];
}

const char* meaningOf(Strategy strategy) {
    constexpr std::array meanings{
        "A plain buffer, written from and read into ordinary memory.",
        "The buffer copies your array as it is made; the result is read.",
        "The buffer borrows your page-aligned array; the result is mapped.",
        "The buffer borrows an array that starts 4 bytes into a page; the result is mapped.",
        "The host copies your array in and out through maps of the driver's memory.",
        "A plain buffer, written from and read into pinned memory. It assumes that your data already lives there."};
    return meanings[static_cast<std::size_t>(strategy)];
}

std::vector<MemoryRequest> MemoryStudy::requests(const std::string& device, std::uint64_t largestBytes) {
    std::vector<MemoryRequest> all;
    for (std::uint64_t bytes = 4096; bytes <= largestBytes; bytes *= 4)
        for (const Strategy strategy : allStrategies)
            all.push_back({device, strategy, bytes});
    return all;
}

bool MemoryStudy::add(const MemoryRequest& request, MemoryStudy answer) {
    if (!answer.devices.empty())
        devices = answer.devices;
    if (!answer.points.empty()) {
        points.push_back(answer.points.front());
        status = std::min(status, answer.status);
        return true;
    }
    // One strategy may be too much for a driver, and the others still count.
    if (!points.empty() && (answer.status == Status::Crashed || answer.status == Status::DriverError)) {
        points.push_back(
            {.strategy = request.strategy, .bytes = request.bytes, .problem = answer.diagnostics.front().message});
        status = std::min(status, answer.status);
        return true;
    }
    status = answer.status;
    diagnostics = std::move(answer.diagnostics);
    return false;
}

const MemoryPoint* MemoryStudy::bestFor(std::uint64_t bytes) const {
    const auto rank = [bytes](const MemoryPoint& point) {
        return std::tuple(!point.isGood() || point.strategy == Strategy::UseUnaligned,
                          std::abs(std::log(static_cast<double>(point.bytes) / static_cast<double>(bytes))),
                          point.bytes, point.tripNs);
    };
    const auto best = std::ranges::min_element(points, {}, rank);
    return best == points.end() || !best->isGood() ? nullptr : &*best;
}

std::optional<bool> MemoryStudy::appearsZeroCopy(Strategy strategy) const {
    constexpr std::uint64_t tellingBytes = std::uint64_t{16} << 20;
    const MemoryPoint* point = largestOf(points, strategy);
    if (strategy < Strategy::UseAligned || strategy > Strategy::MappedAlloc)
        return false;
    if (!point || point->bytes < tellingBytes)
        return std::nullopt;
    // A lazy driver hides its copy in the first launch.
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
    return (!appearsZeroCopy(Strategy::MappedAlloc) ? "Below 16 MiB, zero-copy cannot be told."
            : zeroCopy.empty()                      ? "No strategy appears zero-copy."
                                                    : "Zero-copy, it appears: " + joined(zeroCopy, "; ") + ".") +
           (rates.empty() ? "" : "\nSingle transfers: " + joined(rates, "; ") + ".");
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

void fromJson(const Json& json, MemoryStudy& study) {
    decode(json, study);
}

} // namespace clwb
