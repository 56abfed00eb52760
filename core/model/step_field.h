#pragma once

#include "core/base/named.h"
#include "core/model/image.h"
#include "core/model/values.h"
#include "core/report/report.h"

#include <span>
#include <variant>

namespace clwb {

/// What a launch gives to one parameter of its kernel.
struct Argument {
    enum class Kind { Expression, Vector, LocalBytes, Sampler, Null, Fields };

    Kind kind = Kind::Expression;
    Expr text; ///< a buffer's name, a scalar, or the local size
    std::vector<Expr> lanes;
    SamplerSpec sampler;
    Named<std::vector<Expr>> fields; ///< of a struct

    bool operator==(const Argument&) const = default;
};

/// What a member of a step means. Each points at the member, so it is valid only while that step is.
namespace step_field {

struct KernelName {
    std::string* name;
};
struct BufferName {
    std::string* name;
};
struct BufferNames {
    std::vector<std::string>* names;
};
/// A name that the step introduces.
struct NewName {
    std::string* name;
};
struct Formula {
    Expr* text;
};
struct Sizes {
    std::vector<Expr>* texts;
};
struct Arguments {
    Named<Argument>* arguments;
};
struct Way {
    Via* via;
    std::span<const Via> allowed; ///< the default first
};
struct Expected {
    Values* values;
};
struct Allowance {
    Tolerance* tolerance;
};

} // namespace step_field

/// One key of a step. The reader, the writer, renaming and the window's form all work from a step's list of these.
struct StepField {
    const char* key;
    const char* label; ///< in the window's form
    std::variant<step_field::KernelName, step_field::BufferName, step_field::BufferNames, step_field::NewName,
                 step_field::Formula, step_field::Sizes, step_field::Arguments, step_field::Way, step_field::Expected,
                 step_field::Allowance>
        member;
};

} // namespace clwb
