#include "core/instrument/barrier_plan.h"

#include <algorithm>
#include <utility>

namespace clwb::instrumenting {
namespace {

bool isGroupCall(const std::string& name) {
    return name == "barrier" || name == "wait_group_events" || name.starts_with("work_group_") ||
           name.starts_with("async_work_group_");
}

/// Whether a built-in function gives all items of a group the same result for the same arguments.
bool isSameForTheGroup(const std::string& name) {
    static const std::set<std::string> names{"get_work_dim",
                                             "get_global_size",
                                             "get_local_size",
                                             "get_enqueued_local_size",
                                             "get_num_groups",
                                             "get_group_id",
                                             "get_global_offset",
                                             "min",
                                             "max",
                                             "clamp",
                                             "abs",
                                             "mul24",
                                             "mad24",
                                             "clz",
                                             "ceil",
                                             "floor",
                                             "log2"};
    return names.contains(name) || name.starts_with("convert_") || name.starts_with("get_image_");
}

bool isShortCircuit(const SyntaxNode& node) {
    return node.kind == "BinaryOperator" && (node.operation == "&&" || node.operation == "||");
}

} // namespace

BarrierPlan::BarrierPlan(const ProgramIndex& program) : m_program(program) {
    for (const SyntaxNode* function : program.functions())
        markBarriers(*function);
    if (!hasBarrier(program.kernel()))
        return;
    for (std::size_t known = SIZE_MAX; std::exchange(known, m_varyingVariables.size()) != m_varyingVariables.size();)
        for (const SyntaxNode* function : program.functions())
            spreadVariation(*function,
                            anyNode(*function, [](const SyntaxNode& node) { return node.kind == "GotoStmt"; }));
    for (const SyntaxNode* function : program.functions()) {
        Path path{function};
        if (hasBarrier(*function))
            planVotes(path);
    }
}

bool BarrierPlan::markBarriers(const SyntaxNode& node) {
    const SyntaxNode* callee = node.kind == "CallExpr" ? m_program.calleeOf(node) : nullptr;
    bool has = callee ? hasBarrier(*callee) : isGroupCall(m_program.builtInOf(node));
    for (const SyntaxNode& child : node.children)
        has = markBarriers(child) || has;
    if (has)
        m_withBarriers.insert(&node);
    return has;
}

bool BarrierPlan::varies(const SyntaxNode& expression) const {
    return anyNode(expression, [this](const SyntaxNode& node) {
        if (node.kind == "CallExpr")
            return !isSameForTheGroup(m_program.builtInOf(node));
        if (const SyntaxNode* variable = m_program.variableOf(node))
            return m_varyingVariables.contains(variable) || m_program.types.of(*variable).space == AddressSpace::Local;
        // Another item may be writing what is read from memory.
        return node.kind == "ArraySubscriptExpr" || node.isArrow ||
               (node.kind == "UnaryOperator" && node.operation == "*");
    });
}

bool BarrierPlan::hasVaryingJump(const SyntaxNode& node, bool isUnderVaryingChoice) const {
    if (node.kind == "BreakStmt" || node.kind == "ContinueStmt")
        return isUnderVaryingChoice;
    const bool isVarying = isUnderVaryingChoice || (node.condition() && varies(*node.condition()));
    return std::ranges::any_of(
        node.children, [&](const SyntaxNode& child) { return !child.isLoop() && hasVaryingJump(child, isVarying); });
}

void BarrierPlan::spreadVariation(const SyntaxNode& node, bool isUnderVaryingChoice) {
    const auto vary = [this](const SyntaxNode& lvalue) {
        const SyntaxNode* part = &lvalue.withoutParentheses();
        while ((part->kind == "MemberExpr" || part->kind == "ExtVectorElementExpr" ||
                part->kind == "ArraySubscriptExpr") &&
               !part->isArrow)
            part = &part->children.front().withoutParentheses();
        if (const SyntaxNode* variable = m_program.variableOf(*part))
            m_varyingVariables.insert(variable);
    };
    if (const SyntaxNode* value = node.kind == "VarDecl" ? initializerOf(node) : nullptr; value && varies(*value))
        m_varyingVariables.insert(&node);
    if (const SyntaxNode* target = assignedBy(node); target && (isUnderVaryingChoice || varies(node)))
        vary(*target);
    if (node.kind == "UnaryOperator" && node.operation == "&")
        vary(node.children.front());
    if (const SyntaxNode* callee = node.kind == "CallExpr" ? m_program.calleeOf(node) : nullptr) {
        const std::vector<const SyntaxNode*> parameters = parametersOf(*callee);
        for (std::size_t i = 0; i < std::min(parameters.size(), node.children.size() - 1); ++i)
            if (varies(node.children[i + 1]))
                m_varyingVariables.insert(parameters[i]);
    }
    const bool choiceVaries = (node.condition() && varies(*node.condition())) ||
                              (isShortCircuit(node) && varies(node.children.front())) ||
                              ((node.isLoop() || node.kind == "SwitchStmt") && hasVaryingJump(node, false));
    for (const SyntaxNode& child : node.children)
        spreadVariation(child, isUnderVaryingChoice || choiceVaries);
}

void BarrierPlan::planVotes(Path& path) {
    const SyntaxNode& node = *path.back();
    const SyntaxNode* choice = isShortCircuit(node) ? &node.children.front() : node.condition();
    const auto isChosenBarrier = [&](const SyntaxNode& child) {
        return hasBarrier(child) && (&child != choice || node.isLoop());
    };
    if (choice && std::ranges::any_of(node.children, isChosenBarrier) && varies(*choice)) {
        if (isShortCircuit(node))
            m_unchecked.push_back(&node);
        else
            m_votedConditions.insert(&node);
    }
    if (node.kind == "ReturnStmt" || node.kind == "BreakStmt" || node.kind == "ContinueStmt" || node.kind == "GotoStmt")
        planJump(path);
    for (const SyntaxNode& child : node.children) {
        path.push_back(&child);
        planVotes(path);
        path.pop_back();
    }
}

/// `path` leads from the function to a jump.
void BarrierPlan::planJump(const Path& path) {
    const SyntaxNode& jump = *path.back();
    const auto isLeft = [&](const SyntaxNode* node) {
        return jump.kind == "BreakStmt"      ? node->isLoop() || node->kind == "SwitchStmt"
               : jump.kind == "ContinueStmt" ? node->isLoop()
                                             : node == path.front();
    };
    const SyntaxNode& left = **std::find_if(path.rbegin(), path.rend(), isLeft);
    const auto statement = std::ranges::find_if(path, [this](const SyntaxNode* node) { return !hasBarrier(*node); });
    if (statement == path.end() || !hasBarrier(left))
        return;
    const bool isVarying = std::any_of(statement, path.end(), [this](const SyntaxNode* node) {
        return (node->condition() && varies(*node->condition())) || (node->isLoop() && hasVaryingJump(*node, false));
    });
    // A barrier is skipped if it follows the jump, or if a loop around the jump would have come back to one.
    bool skipsBarrier = jump.kind == "GotoStmt";
    for (auto outer = std::ranges::find(path, &left); outer != statement; ++outer) {
        const SyntaxNode &node = **outer, *inner = *(outer + 1);
        if (node.isLoop() && (&node != &left || jump.kind == "BreakStmt"))
            skipsBarrier = true;
        for (const SyntaxNode& sibling : node.children)
            skipsBarrier = skipsBarrier || (node.kind == "CompoundStmt" && &sibling > inner && hasBarrier(sibling));
    }
    if (!isVarying || !skipsBarrier)
        return;
    const auto known = std::ranges::find(m_votedExits, *statement, &VotedExit::statement);
    if (jump.kind == "GotoStmt" || !jump.children.empty() ||
        (known != m_votedExits.end() && known->jumps.front()->kind != jump.kind))
        m_unchecked.push_back(&jump);
    else if (known == m_votedExits.end())
        m_votedExits.push_back({*statement, {&jump}});
    else
        known->jumps.push_back(&jump);
}

} // namespace clwb::instrumenting
