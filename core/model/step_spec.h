#pragma once

#include "core/base/variants.h"
#include "core/model/step_field.h"

namespace clwb {

// Each kind of step has:
//   key       the JSON key that names the kind; its value is the first of fields()
//   meaning   one or two sentences, for the window
//   isQueued  whether the step takes the keys `queue` and `after`
//   fields()  its own keys, in the order that they are written

/// A result that a step adds to the report.
struct StepResult {
    std::string name;
    Values expect;
    Tolerance tolerance;

    bool operator==(const StepResult&) const = default;
};

struct LaunchStep {
    static constexpr const char* key = "launch";
    static constexpr const char* meaning = "Runs a kernel.";
    static constexpr bool isQueued = true;

    std::string kernel;
    std::vector<Expr> global;
    std::vector<Expr> local;
    std::vector<Expr> offset;
    Named<Argument> args;
    Expr bytes;
    Expr flops;

    std::vector<StepField> fields() {
        using namespace step_field;
        return {{key, "Kernel", KernelName{&kernel}},    {"global", "Global size", Sizes{&global}},
                {"local", "Local size", Sizes{&local}},  {"offset", "Offset", Sizes{&offset}},
                {"args", "Arguments", Arguments{&args}}, {"bytes", "Bytes moved", Formula{&bytes}},
                {"flops", "Flops", Formula{&flops}}};
    }
    bool operator==(const LaunchStep&) const = default;
};

struct HostEditStep {
    static constexpr const char* key = "host_edit";
    static constexpr const char* meaning =
        "Changes the host's array and uploads nothing; through a map, it changes the buffer itself.";
    static constexpr bool isQueued = true;
    static constexpr std::array ways{Via::Host, Via::Map};

    std::string buffer;
    Expr value;
    Via via = Via::Default;

    std::vector<StepField> fields() {
        using namespace step_field;
        return {{key, "Buffer", BufferName{&buffer}},
                {"value", "New value", Formula{&value}},
                {"via", "Through", Way{&via, ways}}};
    }
    bool operator==(const HostEditStep&) const = default;
};

struct SnapshotStep {
    static constexpr const char* key = "snapshot";
    static constexpr const char* meaning =
        "Adds a result: the buffer as the host's array, a read or a map sees it at this point.";
    static constexpr bool isQueued = true;
    static constexpr std::array ways{Via::Read, Via::Map, Via::Host};

    std::string buffer;
    Via via = Via::Default;
    StepResult result;
    Expr every; ///< in a loop, it is taken in the last of each so many passes

    std::vector<StepField> fields() {
        using namespace step_field;
        return {{key, "Buffer", BufferName{&buffer}},
                {"via", "Through", Way{&via, ways}},
                {"every", "Every", Formula{&every}},
                {"as", "Named", NewName{&result.name}},
                {"expect", "Expect", Expected{&result.expect}},
                {"tolerance", "Tolerance", Allowance{&result.tolerance}}};
    }
    bool operator==(const SnapshotStep&) const = default;
};

struct CopyStep {
    static constexpr const char* key = "copy";
    static constexpr const char* meaning = "Copies one buffer to another on the device.";
    static constexpr bool isQueued = true;

    std::string buffer;
    std::string to;

    std::vector<StepField> fields() {
        using namespace step_field;
        return {{key, "Buffer", BufferName{&buffer}}, {"to", "To", BufferName{&to}}};
    }
    bool operator==(const CopyStep&) const = default;
};

struct CloneStep {
    static constexpr const char* key = "clone";
    static constexpr const char* meaning =
        "Makes a new buffer with this one's contents. Later changes to either stay apart.";
    static constexpr bool isQueued = true;

    std::string buffer;
    StepResult result;

    std::vector<StepField> fields() {
        using namespace step_field;
        return {{key, "Buffer", BufferName{&buffer}},
                {"as", "Named", NewName{&result.name}},
                {"expect", "Expect", Expected{&result.expect}},
                {"tolerance", "Tolerance", Allowance{&result.tolerance}}};
    }
    bool operator==(const CloneStep&) const = default;
};

struct AliasStep {
    static constexpr const char* key = "alias";
    static constexpr const char* meaning = "Gives the buffer a second name. Both names see every change.";
    static constexpr bool isQueued = false;

    std::string buffer;
    StepResult result;

    std::vector<StepField> fields() {
        using namespace step_field;
        return {{key, "Buffer", BufferName{&buffer}},
                {"as", "Named", NewName{&result.name}},
                {"expect", "Expect", Expected{&result.expect}},
                {"tolerance", "Tolerance", Allowance{&result.tolerance}}};
    }
    bool operator==(const AliasStep&) const = default;
};

struct UploadStep {
    static constexpr const char* key = "upload";
    static constexpr const char* meaning = "Sends the host's array to the buffer.";
    static constexpr bool isQueued = true;

    std::string buffer;
    Via via = Via::Default;

    std::vector<StepField> fields() {
        using namespace step_field;
        return {{key, "Buffer", BufferName{&buffer}}, {"via", "Through", Way{&via, uploadWays}}};
    }
    bool operator==(const UploadStep&) const = default;
};

struct DownloadStep {
    static constexpr const char* key = "download";
    static constexpr const char* meaning = "Fetches the buffer into the host's array.";
    static constexpr bool isQueued = true;

    std::string buffer;
    Via via = Via::Default;

    std::vector<StepField> fields() {
        using namespace step_field;
        return {{key, "Buffer", BufferName{&buffer}}, {"via", "Through", Way{&via, downloadWays}}};
    }
    bool operator==(const DownloadStep&) const = default;
};

/// The loop's body is the deeper steps that follow it: see StepSpec::depth.
struct RepeatStep {
    static constexpr const char* key = "repeat";
    static constexpr const char* meaning =
        "Runs the indented steps again and again. The arrows move a step into or out of it.";
    static constexpr bool isQueued = false;

    Expr passes;
    std::string counter;
    std::vector<std::string> swap; ///< pairs of buffers, exchanged after each pass

    std::vector<StepField> fields() {
        using namespace step_field;
        return {{key, "Passes", Formula{&passes}},
                {"counter", "Counter", NewName{&counter}},
                {"swap", "Swap", BufferNames{&swap}}};
    }
    bool operator==(const RepeatStep&) const = default;
};

using StepAction = std::variant<LaunchStep, HostEditStep, SnapshotStep, CopyStep, CloneStep, AliasStep, UploadStep,
                                DownloadStep, RepeatStep>;

/// One entry of the experiment's `steps`.
struct StepSpec {
    StepAction action;
    std::string id;
    std::size_t queue = 0;
    std::optional<std::vector<std::string>> after;
    std::size_t depth = 0; ///< how many loops it is in

    /// Null if the step is of another kind.
    template <class Kind>
    const Kind* as() const {
        return std::get_if<Kind>(&action);
    }
    template <class Kind>
    Kind* as() {
        return std::get_if<Kind>(&action);
    }

    std::string key() const;
    const char* meaning() const;
    bool isQueued() const;
    std::vector<StepField> fields();
    /// For reading only: nothing may be written through these fields.
    std::vector<StepField> fields() const { return const_cast<StepSpec*>(this)->fields(); }
    /// The value of the key that names the kind: a kernel, a buffer, or a loop's number of passes.
    const std::string& subject() const;
    /// Null for the kinds that add no result.
    StepResult* result();
    const StepResult* result() const { return const_cast<StepSpec*>(this)->result(); }
    /// Empty for the kinds that add no result.
    std::string resultName() const { return result() ? result()->name : std::string(); }

    bool operator==(const StepSpec&) const = default;
};

/// The index just past a step and, if it is a loop, its body.
std::size_t endOfStep(const std::vector<StepSpec>& steps, std::size_t index);
/// "/steps/0/steps/1"
std::string pointerOfStep(const std::vector<StepSpec>& steps, std::size_t index);

} // namespace clwb
