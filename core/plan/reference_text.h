#pragma once

#include "core/model/sources.h"
#include "core/plan/plan.h"

namespace clwb {

// What a user's reference takes and gives, and the C around a `void reference(...)`.

/// What one of its parameters gets: a buffer's flat array, a number, or a struct that a launch passes by value.
struct ReferenceParameter {
    std::string name;
    std::optional<std::size_t> buffer;
    bool writes = false;
};

struct ReferenceText {
    /// `int clwb_reference(void **arrays, const int64_t *integers, const double *reals)`, each with an entry for every
    /// parameter. It returns 0, or 1 + the index of a parameter whose type cannot hold its number.
    static constexpr const char* symbol = "clwb_reference";
    std::string source;
    std::vector<ReferenceParameter> parameters;
    std::vector<std::size_t> returned; ///< the buffers and fields that a Python reference gave values for
};

/// Throws a Failure, with the status `build_failed`, at a parameter that nothing is named after.
ReferenceText wrapReference(const SourceFile& file, const std::vector<SourceFile>& headers, const Plan& plan);

/// A C declaration of a struct with the device's layout. A vector becomes an array, and a nested member a.b becomes
/// a_b.
std::string cDeclarationOf(const RecordType& record);

/// The first argument of this name that a launch outside any loop is given, or null.
const Argument* launchArgument(const Plan& plan, const std::string& name);

/// After a buffer's name, it makes the name of a parameter that gets the buffer's count of elements.
constexpr std::string_view countSuffix = "_count";
/// The buffer whose count a parameter of this name gets. Nothing if the experiment uses the name itself.
std::optional<std::size_t> bufferCountedBy(const Plan& plan, const std::string& name);

/// The number that a reference's parameter of this name gets: a param's, a launch's argument, or a buffer's count.
std::optional<Number> numberNamed(const Plan& plan, const std::string& name);

} // namespace clwb
