#pragma once

#include "core/expr/evaluator.h"
#include "core/model/experiment.h"

namespace clwb {

// An experiment that makes sense, with every size evaluated and every name resolved to an index.

/// A fill, an expectation or a host edit's value.
struct PlannedValues {
    enum class Kind { None, Constant, List, Random, Compiled, File };

    Kind kind = Kind::None;
    std::vector<Number> numbers; ///< the constant, the list, or the random range
    std::uint64_t seed = 0;
    Expression expression;
    std::vector<std::size_t> inputs; ///< the buffers that the expression reads
    std::string file;
    FileReading reading;
    bool isExpectation = false;
    std::string pointer;
    std::string what; ///< "the fill of a"

    explicit operator bool() const { return kind != Kind::None; }
};

struct Expectation {
    PlannedValues values;
    Tolerance tolerance;
};

/// What planning needs to know of the devices and of the built program.
struct Target {
    Target(std::uint64_t alignmentBytes, std::vector<RecordType> records = {})
        : alignmentBytes(alignmentBytes), records(std::move(records)) {}

    std::uint64_t alignmentBytes;
    std::vector<RecordType> records;
};

/// A buffer or a sub-buffer, whose elements lie one after another.
struct LinearStorage {
    bool operator==(const LinearStorage&) const = default;
};

/// The kind of OpenCL object that holds a buffer's elements.
using Storage = std::variant<LinearStorage, ImageShape>;

struct PlannedBuffer {
    /// A field is one member of each struct in a buffer: it has values of its own, but is no OpenCL object.
    enum class Origin { Declared, SubBuffer, Clone, Alias, Field };

    std::string name;
    std::string pointer;
    Origin origin = Origin::Declared;
    std::size_t source = 0;         ///< the parent, or what was cloned or aliased
    std::size_t root = 0;           ///< the buffer that owns the memory, which may be this one
    std::uint64_t firstElement = 0; ///< in the root
    ElementType type;
    std::uint64_t count = 0;
    Storage storage;
    MemoryFlags flags;    ///< in force
    MemoryFlags ownFlags; ///< as written
    Svm svm = Svm::None;  ///< that of its root
    PlannedValues fill;
    Via upload = Via::Default;
    Via download = Via::Default;
    Expectation expect;
    bool reinterpret = false;
    std::vector<std::uint64_t> shape;
    std::string record;
    std::uint64_t fieldOffsetBytes = 0;
    std::optional<std::size_t> holder; ///< the buffer that this name stands for at the end, if loops swap it

    /// Null unless it is an image.
    const ImageShape* image() const { return std::get_if<ImageShape>(&storage); }
    bool ownsMemory() const { return origin == Origin::Declared || origin == Origin::Clone; }
    std::uint64_t scalars() const { return count * type.lanes; }
    std::uint64_t sizeBytes() const { return count * type.sizeBytes(); }
    std::uint64_t offsetBytes() const { return firstElement * type.sizeBytes(); }
};

bool overlap(const PlannedBuffer& a, const PlannedBuffer& b);

/// A stretch of memory that a step touches.
struct Access {
    std::size_t buffer = 0;
    bool onHost = false; ///< the host array, not the device's buffer
    bool writes = false;
};

/// One pass of one step, or within a Cycle one pass of each round.
struct PlannedStep {
    StepSpec spec; ///< with swapped names replaced, and in all but a launch the loops' counters too
    std::string pointer;
    std::string label;        ///< "step 2 (launch add)"
    std::size_t authored = 0; ///< its index among the experiment's steps, which all passes of a loop share
    std::map<std::string, std::string> names;      ///< what swapped names stand for in this pass
    std::map<std::string, std::uint64_t> counters; ///< of the loops around it, in a cycle's first round
    std::uint64_t times = 1; ///< how often it runs: the product of the rounds of the cycles that hold it
    std::optional<std::vector<std::size_t>> after;
    std::size_t knownBuffers = 0; ///< how many buffers exist when the step begins

    // What the schedule needs to know. A launch's accesses follow from its kernel's signature, and are not listed here.
    std::vector<Access> accesses;
    bool usesQueue = true;
    bool blocksHost = false; ///< the host waits for this step before it goes on to the next
    bool overwrites = true;  ///< it replaces all that it writes, whatever was there

    // Of a step that acts on a buffer.
    std::size_t buffer = 0;
    std::size_t destination = 0; ///< of a copy, clone or alias
    Via via = Via::Default;
    PlannedValues value;         ///< of a host edit
    Expectation expect;          ///< of a snapshot
    std::uint64_t every = 0;     ///< a snapshot in a loop is taken once in so many of its passes
    std::uint64_t snapshots = 1; ///< how many are taken in all its passes. They make one result

    // Of a launch.
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local;
    std::vector<std::uint64_t> offset;
    std::vector<Expression> countedOffset; ///< empty unless the offset names a counter
    std::optional<std::uint64_t> bytes;
    std::optional<double> flops;

    /// Null unless it is a launch.
    const LaunchStep* launch() const { return spec.as<LaunchStep>(); }
};

/// Steps that run round after round: as many passes of a loop as bring its swapped names back to where they were. Just
/// before it stand the same steps once more, so what its first round waits for holds for every round.
struct Cycle {
    std::size_t begin = 0; ///< an index into Plan::steps, as is the next
    std::size_t end = 0;
    std::uint64_t rounds = 1;
    std::uint64_t passes = 1; ///< of the loop, in one round
    std::string counter;
};

struct Plan {
    Scope scope;
    std::vector<RecordType> records;
    std::vector<PlannedBuffer> buffers; ///< those of the file in its order, then fields, clones and aliases
    std::vector<PlannedStep> steps;     ///< with each loop unrolled up to its cycle: see StepWalk
    std::vector<Cycle> cycles;          ///< an inner one comes before the one that holds it
    std::vector<std::string> idleLoops; ///< the JSON pointers of the outermost loops that have steps and run none

    std::optional<std::size_t> findBuffer(std::string_view name) const;
    std::vector<std::string> bufferNames() const;
    std::size_t holderOf(std::size_t buffer) const { return buffers[buffer].holder.value_or(buffer); }
    /// Whether it starts with values, and not with poison.
    bool isFilled(std::size_t buffer) const;
    std::vector<std::size_t> fieldsOf(std::size_t root) const;
    /// The buffer that a snapshot reads, or for a snapshot in a loop, one with a row for each time that it is taken.
    PlannedBuffer resultOfSnapshot(const PlannedStep& snapshot) const;
    /// Throws a Failure that suggests a name.
    std::size_t requireBuffer(const std::string& name, const std::string& pointer) const;
};

/// The buffers' types, sizes and regions alone. Throws a Failure that points at the first fault.
Plan planLayout(const Experiment& experiment, const Target& target);

/// Checks all that can be checked without a device or a kernel. Throws a Failure that points at the first fault.
Plan makePlan(const Experiment& experiment, const Target& target);

} // namespace clwb
