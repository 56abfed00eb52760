#pragma once

#include "core/instrument/probes.h"
#include "core/instrument/variables.h"

namespace clwb::instrumenting {

/// A pointer's rewritten text, and an expression that points to its bounds. Those bounds are valid once the text has
/// been evaluated.
struct Pointer {
    std::string text;
    std::string bounds;
};

/// Rewrites the loads and stores of one function, and hands each pointer's bounds along with it.
class MemoryChecks {
public:
    /// `probes` is null unless the kernel is recorded.
    MemoryChecks(FunctionScope& scope, Variables& variables, Probes* probes)
        : m_scope(scope), m_variables(variables), m_probes(probes) {}

    Probes* probes() const { return m_probes; }

    /// An lvalue that is read or written, as `site` says, with its checks.
    std::string access(const SyntaxNode& lvalue, Site site);
    /// An assignment of any kind, ++ or --. With a `symbol`, that operator and `value` take the place of the node's
    /// own.
    std::string assignment(const SyntaxNode& node, const std::string& symbol = {}, const std::string& value = {});

    Pointer pointer(const SyntaxNode& node);
    /// A pointer that stores its bounds through `to` once it is evaluated. `typeOfNull` serves if it is a null
    /// constant.
    std::string carried(const SyntaxNode& node, const std::string& to, const std::string& typeOfNull);
    /// A pointer that a built-in function is about to use. `bytes` and `alignment` are expressions, and `offset` is
    /// added first.
    std::string checkedArgument(const SyntaxNode& call, const SyntaxNode& argument, Site site, const std::string& bytes,
                                const std::string& alignment, const std::string& offset = {});

    /// A call of a function of the user's, with the hidden arguments. `resultBounds` takes those of a pointer that it
    /// returns.
    std::string userCall(const SyntaxNode& call, std::string resultBounds = {});
    /// An expression that points to the "bounds" of a sampler or an image: see hasBounds().
    std::string samplerBounds(const SyntaxNode& sampler) const;

private:
    /// An lvalue, and the object that it lies in.
    struct Place {
        std::string text;
        std::string bounds;                   ///< if it is reached through a pointer
        const SyntaxNode* variable = nullptr; ///< if it is a variable, or a part of one
        bool isSettled = false;               ///< it needs no further check
    };

    /// `use` is null where only the address is taken, which is valid for any index.
    Place place(const SyntaxNode& lvalue, const Site* use);
    /// The index into an array or a vector, which becomes 0 if it is not below `length`.
    std::string checkedIndex(const SyntaxNode& subscript, const SyntaxNode& indexed, const SyntaxNode& index,
                             std::uint64_t length, const Site& use);
    Place element(const SyntaxNode& subscript, const Site* use);
    Place member(const SyntaxNode& node, const Site* use);
    Pointer addressOf(const SyntaxNode& lvalue);
    Pointer converted(const SyntaxNode& cast);
    Pointer lookedUp(const SyntaxNode& node);

    /// The checked address of a value of this type, as a void pointer. It is `address` itself if no check can be made.
    std::string checkedAddress(const SyntaxNode& node, const Type& type, const std::string& value,
                               const Pointer& address, Site site, const char* more, bool isAligned);
    /// `more` adds further flags of the runtime's, each after a bar.
    std::string accessCall(const SyntaxNode& node, Site site, const Type& type, const Pointer& address,
                           const std::string& bytes, const std::string& alignment, const char* more);
    /// The text of an assignment, with the checks and marks of the variable's unset lanes.
    std::string withSetLanes(const SyntaxNode& target, bool reads, std::string text);
    std::string variableAccess(const SyntaxNode& lvalue, const SyntaxNode& declaration, std::uint32_t laneMask);

    FunctionScope& m_scope;
    Variables& m_variables;
    Probes* m_probes;
};

/// A pointer as it is written, before the conversions that the compiler adds.
const SyntaxNode& writtenPointer(const SyntaxNode& node);
bool isNullConstant(const SyntaxNode& node);

} // namespace clwb::instrumenting
