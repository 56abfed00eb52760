#pragma once

#include "core/base/element_type.h"
#include "core/base/named.h"
#include "core/expr/expression.h"
#include "core/model/image.h"
#include "core/model/memory_flags.h"
#include "core/report/report.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace clwb {

// An experiment as the user wrote it. Any value of these types can be saved and read back, however unfinished;
// makePlan() decides whether it makes sense.

/// A fill or an expectation.
struct Values {
    enum class Kind { None, Expression, List, File, Random };

    Kind kind = Kind::None;
    Expr expression;
    std::vector<Expr> list;
    Expr low;
    Expr high;
    std::optional<std::uint64_t> seed;
    std::string file;

    static Values of(Expr expression) { return {.kind = Kind::Expression, .expression = std::move(expression)}; }
    bool operator==(const Values&) const = default;
};

/// How data is moved or seen. Each use allows a few of these.
enum class Via { Default, Host, Write, Read, Map, Pinned };
constexpr auto namesOf(Via) {
    return std::array{"", "host", "write", "read", "map", "pinned"};
}

struct ImageSpec {
    Expr width;
    Expr height;
    ImageFormat format;

    bool operator==(const ImageSpec&) const = default;
};

struct FieldSpec {
    Values fill;
    Values expect;
    Tolerance tolerance;

    bool operator==(const FieldSpec&) const = default;
};

struct BufferSpec {
    std::string name;
    std::optional<ElementType> type;
    Expr count;
    std::optional<ImageSpec> image;
    std::string parent;
    Expr firstElement;
    MemoryFlags flags;
    Values fill;
    Via upload = Via::Default;
    Via download = Via::Default;
    Values expect;
    Tolerance tolerance;
    bool reinterpret = false;
    std::vector<Expr> shape; ///< rows and columns
    std::string record;      ///< a struct's name, in place of a type
    Named<FieldSpec> fields;

    bool operator==(const BufferSpec&) const = default;
};

struct Argument {
    enum class Kind { Expression, Vector, LocalBytes, Sampler, Null, Fields };

    Kind kind = Kind::Expression;
    Expr text; ///< a buffer's name, a scalar, or the local size
    std::vector<Expr> lanes;
    SamplerSpec sampler;
    Named<std::vector<Expr>> fields; ///< of a struct

    bool operator==(const Argument&) const = default;
};

enum class StepKind { Launch, HostEdit, Snapshot, Copy, Clone, Alias, Upload, Download, Repeat };
constexpr auto namesOf(StepKind) {
    return std::array{"launch", "host_edit", "snapshot", "copy", "clone", "alias", "upload", "download", "repeat"};
}

struct StepSpec {
    StepKind kind = StepKind::Launch;
    std::string target; ///< the kernel, the buffer acted on, or a loop's passes
    std::string id;
    std::size_t queue = 0;
    std::optional<std::vector<std::string>> after;

    std::vector<Expr> global;
    std::vector<Expr> local;
    std::vector<Expr> offset;
    Named<Argument> args;
    Expr bytes;
    Expr flops;

    Expr value;
    Via via = Via::Default;
    std::string to;
    std::string as;
    Values expect;
    Tolerance tolerance;

    std::string counter;
    std::vector<std::string> swap;
    std::size_t depth = 0; ///< how many loops it is in; a loop's body is the deeper steps that follow it

    bool operator==(const StepSpec&) const = default;
};

/// The index just past a step and, if it is a loop, its body.
std::size_t endOfStep(const std::vector<StepSpec>& steps, std::size_t index);
/// "/steps/0/steps/1"
std::string pointerOfStep(const std::vector<StepSpec>& steps, std::size_t index);

/// The keys that a kind of step may have, besides the one that names it.
std::vector<std::string> keysOf(StepKind kind);
bool hasKey(StepKind kind, std::string_view key);
/// The ways that a kind of step allows, its default first.
std::vector<Via> waysOf(StepKind kind);

struct QueueSpec {
    std::string device;
    bool outOfOrder = false;
    bool profiling = true;

    bool operator==(const QueueSpec&) const = default;
};

enum class ContextType { FromDevices, Gpu, Cpu, All };
constexpr auto namesOf(ContextType) {
    return std::array{"", "gpu", "cpu", "all"};
}

struct Experiment {
    std::string schema; ///< where an editor finds the JSON Schema
    std::string title;
    std::string description;
    std::vector<std::string> sources;
    std::string options;
    std::vector<std::string> includeDirs;
    Named<Expr> params;
    Named<Expr> defines;
    std::vector<QueueSpec> queues{QueueSpec{}};
    ContextType contextType = ContextType::FromDevices;
    bool guard = true;
    std::vector<BufferSpec> buffers;
    std::vector<StepSpec> steps;
    std::string reference;
    Named<std::vector<Expr>> tune; ///< the values to try for params and defines
    std::vector<Expr> constraints; ///< which of their combinations to try

    const BufferSpec* findBuffer(std::string_view name) const;
    /// Changes a param or a define; throws a Failure if there is none of that name.
    void set(const std::string& name, const Expr& value);

    bool operator==(const Experiment&) const = default;
};

} // namespace clwb
