#pragma once

#include "core/instrument/program_index.h"
#include "core/instrument/value_types.h"

namespace clwb::instrumenting {

/// What the checks of one kernel add to its program, gathered while its functions are rewritten.
class Additions {
public:
    Additions(const ProgramIndex& program, Purpose purpose);

    bool records() const { return kernel.purpose == Purpose::Record; }

    /// Adds a site at a node's line, with the node's text, and gives its number.
    std::size_t addSite(const SyntaxNode& node, Site site);
    /// `why` says what is not checked there, and why.
    void addUnchecked(const SyntaxNode& node, const std::string& why);
    /// For an unchecked place that may write memory and leaves no event in the trace.
    void addUncheckedAccess(const SyntaxNode& node, const std::string& why);
    /// The number of the object that a variable is, or that a kernel's pointer or image parameter stands for.
    std::size_t objectOf(const SyntaxNode& declaration, std::optional<std::size_t> parameter = std::nullopt);
    /// Makes room for a bad access of this size.
    void needScratch(AddressSpace space, std::uint64_t bytes);
    std::uint64_t scratchBytes(AddressSpace space) const;

    InstrumentedKernel kernel;
    ValueTypes valueTypes;                ///< fills the types of the kernel's outline
    std::set<std::string> instantiations; ///< of the runtime's macros that define functions
    bool hasVotes = false;
    bool hasGenericPointers = false;
    bool findsObjects = false; ///< some pointer's object is looked up by its address
    /// The first place where private memory may be written unseen, which makes the marks of what is set worthless.
    const SyntaxNode* unseenPrivateWrite = nullptr;
    bool hasMarks = false;

private:
    const ProgramIndex& m_program;
    std::map<const SyntaxNode*, std::size_t> m_objects;
    std::map<AddressSpace, std::uint64_t> m_scratchBytes;
};

/// "__global"
std::string qualifierOf(AddressSpace space);

} // namespace clwb::instrumenting
