#pragma once

#include "core/instrument/instrumented_kernel.h"
#include "core/model/job.h"
#include "core/profile/profile.h"
#include "core/report/device_listing.h"
#include "core/report/overview.h"
#include "core/report/page.h"
#include "core/report/replies.h"

// The client sends {"action", "body", "left_out"}. The runner answers with any number of {"progress"}, and then with
// one {"reply"} or one {"failure"}. A change to any message needs a new protocolVersion.
namespace clwb {

/// Some scalars of one result of the last run.
struct ResultRange {
    std::size_t result = 0;
    std::uint64_t first = 0;
    std::uint64_t count = 0; ///< for a page
    bool forward = true;     ///< for a search
};

/// Each request has the name that it is sent under, the type of its reply, and a list of the fields of its body (see
/// json_fields.h). Engine and ResultStore say what each request does.
namespace requests {

struct ListDevices {
    static constexpr std::string_view action = "list_devices";
    using Reply = DeviceListing;
    bool withImageFormats = false;
};
void fields(auto& field, ListDevices& request) {
    field("image_formats", request.withImageFormats);
}

struct Check {
    static constexpr std::string_view action = "check";
    using Reply = Report;
    Job job;
};
void fields(auto& field, Check& request) {
    field("job", request.job);
}

struct Run {
    static constexpr std::string_view action = "run";
    static constexpr bool needsFiles = true;
    using Reply = Report;
    Job job;
};
void fields(auto& field, Run& request) {
    field("job", request.job);
}

struct Sanitize {
    static constexpr std::string_view action = "sanitize";
    static constexpr bool needsFiles = true;
    using Reply = Report;
    Job job;
    std::vector<InstrumentedKernel> kernels; ///< one for each distinct kernel that the steps launch
};
void fields(auto& field, Sanitize& request) {
    field("job", request.job);
    kernelsField(field, request.kernels);
}

struct RecordLaunch {
    static constexpr std::string_view action = "record";
    static constexpr bool needsFiles = true;
    using Reply = RecordReply;
    Job job;
    std::vector<InstrumentedKernel> kernels;
    RecordRequest request;
};
void fields(auto& field, RecordLaunch& request) {
    field("job", request.job);
    kernelsField(field, request.kernels);
    field("request", request.request);
}

struct ProfileLaunch {
    static constexpr std::string_view action = "profile";
    static constexpr bool needsFiles = true;
    using Reply = ProfileReply;
    Job job;
    std::vector<InstrumentedKernel> kernels;
    ProfileRequest request;
};
void fields(auto& field, ProfileLaunch& request) {
    field("job", request.job);
    kernelsField(field, request.kernels);
    field("request", request.request);
}

struct Probe {
    static constexpr std::string_view action = "probe";
    using Reply = ProbeReply;
    Job job;
};
void fields(auto& field, Probe& request) {
    field("job", request.job);
}

/// Comes before each request that `needsFiles`, if its job has any.
struct OfferFiles {
    static constexpr std::string_view action = "offer_files";
    using Reply = std::vector<std::string>; ///< the keys of the files to send
    std::vector<DataFile> files;
};
void fields(auto& field, OfferFiles& request) {
    field("files", request.files);
}

struct AddToFile {
    static constexpr std::string_view action = "add_to_file";
    using Reply = bool;
    std::string key;
    std::string bytes;
};
void fields(auto& field, AddToFile& request) {
    field("key", request.key);
    field("payload", request.bytes); // see frame()
}

struct Time {
    static constexpr std::string_view action = "time";
    using Reply = TimingReply;
    std::int64_t sliceNs = 0;
};
void fields(auto& field, Time& request) {
    field("slice_ns", request.sliceNs);
}

struct Compile {
    static constexpr std::string_view action = "compile";
    using Reply = CodeReply;
    Job job;
};
void fields(auto& field, Compile& request) {
    field("job", request.job);
}

struct MeasureCeilings {
    static constexpr std::string_view action = "measure_ceilings";
    using Reply = CeilingsReply;
    std::string device;
};
void fields(auto& field, MeasureCeilings& request) {
    field("device", request.device);
}

struct MeasureMemory {
    static constexpr std::string_view action = "measure_memory";
    using Reply = MemoryReply;
    MemoryRequest point;
};
void fields(auto& field, MeasureMemory& request) {
    field("point", request.point);
}

struct GetPage {
    static constexpr std::string_view action = "page";
    using Reply = Page;
    ResultRange range;
};
void fields(auto& field, GetPage& request) {
    field("range", request.range);
}

struct FindMismatch {
    static constexpr std::string_view action = "find_mismatch";
    using Reply = std::optional<std::uint64_t>;
    ResultRange range;
};
void fields(auto& field, FindMismatch& request) {
    field("range", request.range);
}

struct GetOverview {
    static constexpr std::string_view action = "overview";
    using Reply = Overview;
    OverviewRequest view;
};
void fields(auto& field, GetOverview& request) {
    field("view", request.view);
}

struct GetBytes {
    static constexpr std::string_view action = "bytes";
    using Reply = std::string;
    ResultRange range;
};
void fields(auto& field, GetBytes& request) {
    field("range", request.range);
}

template <class... Requests>
struct Table {
    template <class Request>
    static constexpr bool contains = (std::is_same_v<Request, Requests> || ...);
    template <class Request>
    static constexpr bool hasOwnAction = ((Request::action == Requests::action ? 1 : 0) + ...) == 1;
    static_assert((hasOwnAction<Requests> && ...), "two requests have the same action");
};

/// The client does not compile if it sends a request that is missing here, nor the server if it has no handler for one.
using All = Table<ListDevices, Check, Run, Sanitize, RecordLaunch, ProfileLaunch, Probe, OfferFiles, AddToFile, Time,
                  Compile, MeasureCeilings, MeasureMemory, GetPage, FindMismatch, GetOverview, GetBytes>;

} // namespace requests
} // namespace clwb
