#include "core/instrument/function_rewriter.h"

#include "core/base/format.h"
#include "core/instrument/arithmetic_checks.h"
#include "core/instrument/built_in_checks.h"

#include <algorithm>
#include <memory>

namespace clwb::instrumenting {
namespace {

constexpr const char* finishCall = "clwb_finish(clwb, clwb_tallies, clwb_findings);";

/// Where a barrier is reached only under a condition, PoCL sends all items of a group along the first one's way out of
/// the code that follows it. A store that the compiler cannot remove makes the ways meet first, so there is only one.
constexpr const char* meetingPoint = "clwb_met = 0;";

/// Where a block's statements begin. A pragma such as FP_CONTRACT is valid only before them all.
std::size_t afterLeadingPragmas(const std::string& block) {
    for (std::size_t at = 1;;) {
        const std::size_t next = block.find_first_not_of(" \t\n", at), end = block.find('\n', next);
        if (end == block.npos || block[next] != '#' || block.find("FP_CONTRACT", next) > end)
            return at;
        at = end + 1;
    }
}

/// Whether a statement's text ends with a block's brace, so that a semicolon after it is not its own.
bool endsInBlock(const SyntaxNode& node) {
    const bool endsInStatement =
        node.kind.ends_with("Stmt") && node.kind != "DoStmt" && node.kind != "ReturnStmt" && !node.children.empty();
    return node.kind == "CompoundStmt" || (endsInStatement && endsInBlock(node.children.back()));
}

class FunctionRewriter {
public:
    FunctionRewriter(const ProgramIndex& program, const BarrierPlan& barriers, Additions& additions,
                     const SyntaxNode& function)
        : m_barriers(barriers),
          m_scope(program, additions, function, [this](const SyntaxNode& node) { return rewrite(node); }),
          m_variables(m_scope),
          m_probes(additions.records() ? std::make_unique<Probes>(m_scope, m_variables) : nullptr),
          m_memory(m_scope, m_variables, m_probes.get()), m_isKernel(&function == &program.kernel()) {}

    std::string body(const std::vector<std::string>& parameterBounds) {
        const std::string statements = rewrite(*bodyOf(m_scope.function));
        std::string start = "clwb_Bounds clwb_any = clwb_bounds(0, ULONG_MAX, ULONG_MAX, 0, 0, 0), clwb_none = "
                            "clwb_bounds(0, 0, 0, 1, 0, 0); int clwb_leaves = 0; " +
                            m_scope.declarations();
        const bool hasBarrier = m_barriers.hasBarrier(m_scope.function);
        if (hasBarrier)
            start += "volatile int clwb_met; ";
        std::string end = m_isKernel ? finishCall : hasBarrier ? meetingPoint : "";
        if (m_isKernel && hasBarrier)
            end = formatted("clwb_past_barriers: {0} clwb_end: {1} {0}", meetingPoint, finishCall);
        const std::vector<const SyntaxNode*> parameters = parametersOf(m_scope.function);
        for (std::size_t i = 0; i < parameters.size(); ++i)
            if (const std::string bounds = m_variables.boundsOfDeclaration(*parameters[i]); !bounds.empty())
                start += formatted("{} = {}; ", bounds, parameterBounds[i]);
        if (m_probes)
            start += m_probes->entry();
        const std::size_t first = afterLeadingPragmas(statements);
        return formatted("{} {}{}{}\n{} }}", statements.substr(0, first), m_isKernel ? kernelStartMarker : "", start,
                         statements.substr(first, statements.size() - first - 1), end);
    }

private:
    std::string rewrite(const SyntaxNode& node) {
        if (!m_probes)
            return checked(node);
        const std::string before = m_probes->before(node), text = checked(node);
        if (before.empty())
            return text;
        if (node.kind == "DeclStmt")
            return before + "; " + text;
        return node.kind.ends_with("Stmt") ? inBlock(node, formatted("{}; {};", before, text))
                                           : formatted("({}, {})", before, text);
    }

    std::string checked(const SyntaxNode& node) {
        const auto exit = std::ranges::find(m_barriers.votedExits(), &node, &BarrierPlan::VotedExit::statement);
        if (exit != m_barriers.votedExits().end())
            return withVotedExit(*exit);
        return node.kind.ends_with("Stmt") ? statement(node) : expression(node);
    }

    std::string expression(const SyntaxNode& node) {
        if (node.children.empty() || node.kind == "UnaryExprOrTypeTraitExpr" || node.kind == "ConstantExpr")
            return m_scope.program.textOf(node);
        if (node.operation == "ToVoid" &&
            m_scope.program.variableOf(node.children.front().bare())) // as in (void)unused
            return m_scope.program.textOf(node);
        if (auto checked = checkedArithmetic(m_scope, m_memory, node))
            return std::move(*checked);
        if (assignedBy(node))
            return m_memory.assignment(node);
        if (node.kind == "ImplicitCastExpr" && node.operation == "LValueToRValue")
            return m_scope.replaced(
                node, {{&node.children.front(), m_memory.access(node.children.front(), {.reads = true})}});
        // After a vector type's cast, text that begins with a parenthesis would be taken for the vector's lanes.
        if (const auto type = m_scope.types.of(node).value(); node.kind == "CStyleCastExpr" && type && type->lanes > 1)
            return m_scope.replaced(node, {{&node.children.front(), "(" + rewrite(node.children.front()) + ")"}});
        if (node.kind == "CallExpr")
            return m_scope.program.calleeOf(node) ? m_memory.userCall(node) : checkedBuiltIn(m_scope, m_memory, node);
        return m_scope.spliced(node, conditionOf(node));
    }

    std::string statement(const SyntaxNode& node) {
        if (const auto label = m_labelOfJump.find(&node); label != m_labelOfJump.end())
            return formatted("do {{ clwb_leaves = 1; goto {}; }} while (0)", label->second);
        if (node.kind == "DeclStmt")
            return declarations(node);
        if (node.kind == "ReturnStmt")
            return returning(node);
        if (node.kind == "IfStmt")
            return branching(node);
        if (node.kind == "ForStmt")
            return forLoop(node);
        if (node.kind != "CompoundStmt")
            return m_scope.spliced(node, conditionOf(node));
        Replacements parts;
        for (const SyntaxNode& child : node.children) {
            parts[&child] = rewrite(child);
            if (child.kind == "DeclStmt")
                parts[&child] =
                    m_variables.tracked(child, parts[&child]) + (m_probes ? m_probes->afterDeclarations(child) : "");
        }
        return m_scope.replaced(node, parts);
    }

    std::string forLoop(const SyntaxNode& node) {
        Replacements parts = conditionOf(node);
        const SyntaxNode &first = node.children.front(), &body = node.children.back();
        if (first.kind == "DeclStmt")
            parts[&first] = m_variables.trackedInLoopHead(first, rewrite(first));
        std::string start = m_probes && !node.condition() ? m_probes->condition(node, "1") + "; " : "";
        if (!node.condition() && !m_barriers.hasBarrier(node))
            start += "if (!clwb_may_loop(clwb, 1)) break; ";
        if (!start.empty())
            parts[&body] = inBlock(body, start + rewrite(body) + ";");
        return m_scope.spliced(node, parts);
    }

    std::string branching(const SyntaxNode& node) {
        Replacements parts = conditionOf(node);
        for (const SyntaxNode& branch : node.children)
            if (&branch != node.condition() && m_barriers.hasBarrier(branch))
                parts[&branch] = inBlock(branch, rewrite(branch) + "; " + meetingPoint);
        return m_scope.spliced(node, parts);
    }

    /// Statements in the place of one, whose own semicolon may lie outside its text and so come after them.
    std::string inBlock(const SyntaxNode& replaced, const std::string& statements) const {
        const std::string& text = m_scope.program.text();
        const bool lacksSemicolon =
            text[text.find_first_not_of(" \t\n", replaced.end)] == ';' && !endsInBlock(replaced);
        return formatted("if (1) {{\n{} }} else {}", statements, lacksSemicolon ? "(void)0" : "{}");
    }

    /// Whether a barrier of this function comes after the statement, or in a loop around it.
    bool precedesBarrier(const SyntaxNode& statement) const {
        return anyNode(m_scope.function, [&](const SyntaxNode& node) {
            return m_barriers.hasBarrier(node) && node.end > statement.begin &&
                   (node.isLoop() || node.begin > statement.begin);
        });
    }

    std::string declarations(const SyntaxNode& node) {
        Replacements values;
        for (const SyntaxNode& variable : node.children) {
            const SyntaxNode* value = variable.kind == "VarDecl" ? initializerOf(variable) : nullptr;
            if (!value || m_scope.types.of(variable).space != AddressSpace::Private ||
                m_scope.types.of(variable).opaque == "sampler_t")
                continue;
            const std::string bounds = m_variables.boundsOfDeclaration(variable);
            if (bounds.empty() || value->kind == "InitListExpr")
                values[value] = rewrite(*value);
            else
                values[value] = m_memory.carried(*value, "&" + bounds, formatted("CLWB_TYPE_OF({})", variable.name));
            if (m_probes)
                values[value] = m_probes->initializer(*value, values[value]);
        }
        return m_scope.replaced(node, values);
    }

    std::string returning(const SyntaxNode& node) {
        const SyntaxNode* value = node.children.empty() ? nullptr : &node.children.front();
        if (m_isKernel && m_barriers.hasBarrier(m_scope.function))
            return formatted("do {{ {}; goto {}; }} while (0)", value ? rewrite(*value) : "",
                             precedesBarrier(node) ? "clwb_end" : "clwb_past_barriers");
        if (m_isKernel)
            return formatted("do {{ {}; {} return; }} while (0)", value ? rewrite(*value) : "", finishCall);
        if (value && m_probes && !m_scope.types.of(*value).isPointer() && value->type != "void")
            return m_probes->returning(*value, rewrite(*value));
        if (!value || !m_scope.types.of(*value).isPointer())
            return m_scope.spliced(node);
        if (isNullConstant(*value))
            return "do { *clwb_result = clwb_none; return 0; } while (0)";
        return "return " + m_memory.carried(*value, "clwb_result", "");
    }

    /// The text for the condition of an if, a switch, a loop or a ?:, if it needs more than its own checks.
    Replacements conditionOf(const SyntaxNode& node) {
        const SyntaxNode* condition = node.condition();
        const bool isRecorded = condition && m_probes && node.kind.ends_with("Stmt");
        const auto rewritten = [&] {
            return isRecorded ? m_probes->condition(node, rewrite(*condition)) : rewrite(*condition);
        };
        if (condition && m_barriers.votesOnCondition(node)) {
            const std::size_t site = addVote(*condition);
            const std::string text = rewritten();
            return {{condition, node.kind == "SwitchStmt"
                                    ? formatted("({})clwb_vote_on_value(clwb, {}, ({}))",
                                                m_scope.typeOfValue(*condition), site, text)
                                    : formatted("clwb_vote(clwb, {}, ({}) != 0, 0)", site, text)}};
        }
        // After a bad access, a loop that waits for a value from memory might never see it.
        const auto readsMemory = [](const SyntaxNode& part) {
            return part.kind == "ArraySubscriptExpr" || part.kind == "CallExpr" || part.isArrow ||
                   (part.kind == "UnaryOperator" && part.operation == "*");
        };
        if (condition && node.isLoop() && !m_barriers.hasBarrier(node)) {
            const bool mayWait = node.kind != "ForStmt" || anyNode(*condition, readsMemory);
            if (mayWait || isRecorded)
                return {{condition, formatted("({}) && clwb_may_loop(clwb, {:d})", rewritten(), mayWait)}};
        }
        return isRecorded ? Replacements{{condition, rewritten()}} : Replacements();
    }

    std::string withVotedExit(const BarrierPlan::VotedExit& exit) {
        const SyntaxNode& jump = *exit.jumps.front();
        const std::string label = m_scope.uniqueName("vote"), leave = statement(jump);
        for (const SyntaxNode* each : exit.jumps)
            m_labelOfJump[each] = label;
        return inBlock(*exit.statement,
                       formatted("{}; {}: if (clwb_vote(clwb, {}, clwb_leaves, 1)) {{ clwb_leaves = 0; {}; }}",
                                 statement(*exit.statement), label, addVote(jump), leave));
    }

    std::size_t addVote(const SyntaxNode& node) {
        m_scope.additions.hasVotes = true;
        return m_scope.additions.addSite(node, {.kind = SiteKind::Split});
    }

    const BarrierPlan& m_barriers;
    FunctionScope m_scope;
    Variables m_variables;
    std::unique_ptr<Probes> m_probes; ///< null unless the kernel is recorded
    MemoryChecks m_memory;
    bool m_isKernel;
    std::map<const SyntaxNode*, std::string> m_labelOfJump;
};

} // namespace

std::string checkedBody(const ProgramIndex& program, const BarrierPlan& barriers, Additions& additions,
                        const SyntaxNode& function, const std::vector<std::string>& parameterBounds) {
    return FunctionRewriter(program, barriers, additions, function).body(parameterBounds);
}

} // namespace clwb::instrumenting
