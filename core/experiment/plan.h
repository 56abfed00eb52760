#pragma once

#include "core/experiment/evaluator.h"

namespace clwb {

// An experiment that makes sense, with every size evaluated and every name resolved to an index.

/// A fill, an expectation or a host edit's value.
struct PlannedValues {
    enum class Kind { None, Constant, List, Random, Compiled };

    Kind kind = Kind::None;
    std::vector<Number> numbers; ///< the constant, the list, or the random range
    std::uint64_t seed = 0;
    Expression expression;
    std::vector<std::size_t> inputs; ///< the buffers that the expression reads
    std::string pointer;
    std::string what; ///< "the fill of a"

    explicit operator bool() const { return kind != Kind::None; }
};

struct Expectation {
    PlannedValues values;
    Tolerance tolerance;
};

struct PlannedBuffer {
    enum class Origin { Declared, SubBuffer, Clone, Alias };

    std::string name;
    std::string pointer;
    Origin origin = Origin::Declared;
    std::size_t source = 0;         ///< the parent, or what was cloned or aliased
    std::size_t root = 0;           ///< the buffer that owns the memory, which may be this one
    std::uint64_t firstElement = 0; ///< in the root
    ElementType type;
    std::uint64_t count = 0;
    std::optional<ImageShape> image;
    MemoryFlags flags;    ///< in force
    MemoryFlags ownFlags; ///< as written
    PlannedValues fill;
    Via upload = Via::Default;
    Via download = Via::Default;
    Expectation expect;
    bool reinterpret = false;

    bool ownsMemory() const { return origin == Origin::Declared || origin == Origin::Clone; }
    std::uint64_t scalars() const { return count * type.lanes; }
    std::uint64_t sizeBytes() const { return count * type.sizeBytes(); }
    std::uint64_t offsetBytes() const { return firstElement * type.sizeBytes(); }
};

bool overlap(const PlannedBuffer& a, const PlannedBuffer& b);

struct PlannedStep {
    StepSpec spec;
    std::string pointer;
    std::string label;           ///< "step 2 (launch add)"
    std::size_t buffer = 0;      ///< acted on, by all but a launch
    std::size_t destination = 0; ///< of a copy, clone or alias
    Via via = Via::Default;
    std::optional<std::vector<std::size_t>> after;
    std::size_t knownBuffers = 0; ///< how many buffers exist when the step begins

    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local;
    std::vector<std::uint64_t> offset;
    std::optional<std::uint64_t> bytes;
    std::optional<double> flops;

    PlannedValues value;
    Expectation expect; ///< of a snapshot
};

struct Plan {
    Scope scope;
    std::vector<PlannedBuffer> buffers; ///< those of the file in its order, then clones and aliases
    std::vector<PlannedStep> steps;

    std::optional<std::size_t> findBuffer(std::string_view name) const;
    std::vector<std::string> bufferNames() const;
    /// Throws a Failure that suggests a name.
    std::size_t requireBuffer(const std::string& name, const std::string& pointer) const;
};

/// The buffers' types, sizes and regions alone. Throws a Failure that points at the first fault.
Plan planLayout(const Experiment& experiment, std::uint64_t alignmentBytes);

/// Checks all that can be checked without a device or a kernel. Throws a Failure that points at the first fault.
Plan makePlan(const Experiment& experiment, std::uint64_t alignmentBytes);

} // namespace clwb
