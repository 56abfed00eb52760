#pragma once

#include "core/instrument/program_index.h"

namespace clwb::instrumenting {

/// Finds the choices that decide whether a work-item reaches a barrier, and that may differ within a group. The group
/// votes before each of those. A choice that follows only from the kernel's scalar arguments, the sizes and the group's
/// id is the same for all its items, and needs no vote.
class BarrierPlan {
public:
    explicit BarrierPlan(const ProgramIndex& program);

    /// Whether it holds a call, direct or not, that all items of a group must make together.
    bool hasBarrier(const SyntaxNode& node) const { return m_withBarriers.contains(&node); }
    /// Of an if, a switch or a loop.
    bool votesOnCondition(const SyntaxNode& statement) const { return m_votedConditions.contains(&statement); }

    /// A statement without a barrier, out of which some items may jump past a barrier. The jumps go to the statement's
    /// end instead, where the group votes on them.
    struct VotedExit {
        const SyntaxNode* statement = nullptr;
        std::vector<const SyntaxNode*> jumps; ///< all of one kind: return, break or continue
    };
    const std::vector<VotedExit>& votedExits() const { return m_votedExits; }
    /// Choices that may split a group, and that cannot be voted on.
    const std::vector<const SyntaxNode*>& unchecked() const { return m_unchecked; }

private:
    using Path = std::vector<const SyntaxNode*>;

    bool markBarriers(const SyntaxNode& node);
    bool varies(const SyntaxNode& expression) const;
    bool hasVaryingJump(const SyntaxNode& node, bool isUnderVaryingChoice) const;
    void spreadVariation(const SyntaxNode& node, bool isUnderVaryingChoice);
    void planVotes(Path& path);
    void planJump(const Path& path);

    const ProgramIndex& m_program;
    std::set<const SyntaxNode*> m_withBarriers;
    std::set<const SyntaxNode*> m_varyingVariables;
    std::set<const SyntaxNode*> m_votedConditions;
    std::vector<VotedExit> m_votedExits;
    std::vector<const SyntaxNode*> m_unchecked;
};

} // namespace clwb::instrumenting
