#pragma once

#include "core/instrument/preprocessed_program.h"
#include "core/trace/recording.h"

#include <memory>

namespace clwb {

/// A variable, a part of one, or the value of an access, ready to show.
struct ShownValue {
    enum class State {
        Set,
        NeverSet,
        NotRecorded ///< set before a later part began, by an atomic, or in a way that leaves no event
    };

    std::string name; ///< "total", "x", "[3]"
    std::string path; ///< from the variable on: "p.position.x", "t[3]"
    std::string type;
    State state = State::Set;
    std::string text;              ///< "15", "(4, 1)", "a + 15", "{x: 1, y: 2}", "never set". A long one is cut short
    std::optional<Number> number;  ///< of a scalar that is set
    bool hasChanged = false;       ///< the step set it, or a part of it
    std::vector<ShownValue> parts; ///< lanes, members or elements
    ValueType::Kind kind = ValueType::Kind::Opaque;
    std::uint64_t omittedParts = 0; ///< the last elements of a long array. Replay::valueOf() still finds them
};

/// An access to global, constant or local memory, or to an image.
struct ShownAccess {
    bool writes = false;
    bool isAtomic = false;
    bool isRefused = false; ///< out of bounds: it went to scratch memory
    AddressSpace space = AddressSpace::Global;
    std::uint32_t object = 0;
    std::string memory;           ///< the kernel's name for the object
    std::int64_t index = 0;       ///< in elements of the object
    std::int64_t offsetBytes = 0; ///< of the first byte that it really uses
    std::uint64_t bytes = 0;
    std::string place; ///< "a[15]", "tile[3][4]", "p[7].x"
    ShownValue value;
    std::size_t order = 0; ///< rises with the time of the access within its item

    /// "a[15] → 15" for a read, and "c[5] = 48" for a write.
    std::string text() const;
};

/// One recorded step of one work-item. What is shown for it is the state after it has run.
struct Moment {
    std::size_t item = 0; ///< an index into Recording::items
    std::size_t step = 0; ///< among the item's recorded steps, from 0

    bool operator==(const Moment&) const = default;
};

struct ShownStep {
    SourceLine place;
    std::string function;
    std::size_t depth = 0;               ///< 0 in the kernel itself
    SiteKind kind = SiteKind::Statement; ///< or Entry, or Resumption
    std::uint32_t barriers = 0;          ///< passed before it
    std::vector<ShownValue> values;      ///< the variables that it set; of a large one, only the parts
    std::optional<ShownValue> result;    ///< of a return statement
    std::optional<bool> condition;       ///< the outcome, if it is the condition of an if or a loop
    std::vector<ShownAccess> accesses;   ///< reads first
    std::vector<std::string> faults;     ///< sentences, for the item's first finding of each class

    /// "total = 31   a[16] → 16"
    std::string text() const;
};

struct ShownFrame {
    std::string function;
    SourceLine place;
    std::vector<ShownValue> variables;       ///< those in scope that are private, outermost first
    std::vector<std::uint32_t> localObjects; ///< the local arrays and variables that it can name or point to
};

/// The latest values that a line gave, to show beside it.
struct LineValues {
    SourceLine place;
    std::string text; ///< "total = 31   a[16] → 16"
};

/// A step is a stop if it is on this line, and if the condition, which may be empty, holds after it. A condition that
/// needs a variable without a value does not hold.
struct Breakpoint {
    SourceLine place;
    std::string condition;
};

/// One value for each work-item of the group, or for each element of a local array.
struct ValueGrid {
    struct Cell {
        ShownValue value;             ///< without its parts
        bool wentAnotherWay = false;  ///< the item was never at this point
        std::optional<Moment> moment; ///< where the item is at this point, or where the element was written
    };

    std::string title;
    std::size_t columns = 1;
    std::vector<Cell> cells; ///< row by row
};

/// Where a value in memory came from.
struct Origin {
    std::optional<Moment> moment; ///< a write in this recording
    std::optional<WatchedMemory>
        earlier;        ///< otherwise, what to ask the runner for, if an earlier step may have written it
    std::string remark; ///< a sentence: that nothing wrote it, or that no barrier orders the write before the read
};

/// One run of a loop, with a row for each pass.
struct LoopTable {
    struct Row {
        std::uint32_t pass = 0;
        Moment first;
        Moment last;
        std::vector<std::string> cells; ///< empty where the pass set nothing
    };

    SourceLine place;
    std::vector<std::string> columns; ///< the variables that the loop sets, then the places where it uses memory
    std::uint64_t passes = 0;         ///< that were recorded
    std::vector<Row> rows;            ///< those around the moment, up to a limit
    std::size_t currentRow = 0;
};

/// Answers a debugger's questions about a recording, with no device. Every call takes far less than a frame on a
/// million events, apart from a search for a breakpoint, and the first call for an item. Use it from one thread at a
/// time.
class Replay {
public:
    enum class Motion { Into, Over, Out };

    /// Indexes the chosen item. Damaged events are passed over.
    Replay(InstrumentedKernel kernel, Recording recording);
    ~Replay();

    const InstrumentedKernel& kernel() const;
    const Recording& recording() const;

    /// It may be 0. The last step of an item that was cut is left out, since its events may be incomplete. A moment
    /// past an item's steps gives empty answers.
    std::size_t stepCount(std::size_t item) const;
    Triple globalIdOf(std::size_t item) const;
    std::optional<std::size_t> itemWithId(const Triple& globalId) const;
    /// A step's number among all of the item's steps, recorded or not, from 1.
    std::uint64_t numberOf(Moment moment) const;

    /// In the recording's own item: the step that wrote the watched memory, or else the first.
    Moment start() const;
    /// The step of the recording's own item that wrote the watched memory, if that step was recorded.
    std::optional<Moment> watchedWrite() const;
    /// The item's finding on this line, or else its first step there.
    std::optional<Moment> findingAt(std::size_t item, const SourceLine& place) const;

    /// Where a debugger's key leads. Nothing at either end.
    std::optional<Moment> moved(Moment from, Motion motion, bool forward) const;
    /// Where the moment's statement goes on, if it is about to call one of the user's functions.
    std::optional<Moment> resumptionAfter(Moment moment) const;
    /// The nearest stop after or before `from`. Throws ExpressionError for a condition that cannot be evaluated.
    std::optional<Moment> nextStop(Moment from, const std::vector<Breakpoint>& breakpoints, bool forward) const;
    /// Where another item is at the same point, or else its last step before their ways parted.
    Moment inItem(Moment moment, std::size_t item) const;

    ShownStep stepAt(Moment moment) const;
    /// The innermost call first.
    std::vector<ShownFrame> stackAt(Moment moment) const;
    /// For the lines of the calls on the stack that have run, less those of earlier passes of the loops under way.
    std::vector<LineValues> lineValuesAt(Moment moment) const;
    /// A ShownValue::path or a variable's name, in a frame of stackAt(). Nothing if there is no such thing.
    std::optional<ShownValue> valueOf(Moment moment, const std::string& path, std::size_t frame = 0) const;

    ValueGrid acrossGroup(Moment moment, const std::string& path, std::size_t frame = 0) const;
    /// A local array as the last barrier left it, with this item's own writes since.
    ValueGrid localMemoryAt(Moment moment, std::uint32_t object) const;
    /// `read` is one of the step's accesses.
    Origin originOf(Moment moment, const ShownAccess& read) const;
    /// The latest step, up to and including the moment, that set the private variable or the part of one at `path`.
    std::optional<Moment> lastSettingOf(Moment moment, const std::string& path, std::size_t frame = 0) const;
    /// Of the innermost loop around the moment, or around its call.
    std::optional<LoopTable> loopAt(Moment moment) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace clwb
