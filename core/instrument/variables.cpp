#include "core/instrument/variables.h"

#include "core/base/format.h"

namespace clwb::instrumenting {

Variables::Variables(FunctionScope& scope) : m_scope(scope) {
    std::set<const SyntaxNode*> switchBodies; // a case label may jump past a declaration there
    forEachNode(scope.function, [&](const SyntaxNode& node) {
        if (node.kind == "SwitchStmt")
            switchBodies.insert(&node.children.back());
        if (node.kind == "UnaryOperator" && node.operation == "&")
            m_addressTaken.insert(scope.program.variableOf(node.children.front()));
    });
    forEachNode(scope.function, [&](const SyntaxNode& node) {
        const bool isPointer = node.kind == "VarDecl" && scope.types.of(node).isPointer() &&
                               scope.types.of(node).space == AddressSpace::Private;
        if ((isPointer || (node.kind == "ParmVarDecl" && hasBounds(scope.types, node))) &&
            !m_addressTaken.contains(&node))
            m_bounds[&node] = scope.declare("clwb_Bounds", "bounds", "clwb_any");
        for (const SyntaxNode& statement : node.children) {
            if (statement.kind != "DeclStmt")
                continue;
            const bool isLoneCounter = node.kind == "ForStmt" && statement.children.size() == 1 &&
                                       scope.types.of(statement.children.front()).value() &&
                                       !m_addressTaken.contains(&statement.children.front());
            for (const SyntaxNode& declaration : statement.children)
                trackIfUnset(declaration,
                             isLoneCounter || (node.kind == "CompoundStmt" && !switchBodies.contains(&node)));
        }
    });
}

void Variables::trackIfUnset(const SyntaxNode& declaration, bool isPlaceUsable) {
    constexpr std::uint64_t mostMarkedBytes = 4096;
    const Type& type = m_scope.types.of(declaration);
    if (declaration.kind != "VarDecl" || declaration.hasInitializer || type.space != AddressSpace::Private ||
        type.isConst || !type.opaque.empty())
        return;
    const auto size = m_scope.types.sizeOf(type);
    if (!isPlaceUsable)
        m_scope.additions.addUnchecked(declaration, formatted("whether {} is set before it is read, since it is "
                                                              "declared in the head of a loop or directly in a switch",
                                                              declaration.name));
    else if ((type.value() || type.isPointer()) && !m_addressTaken.contains(&declaration))
        m_setLanes[&declaration] = m_scope.declare("uint", "set", "~0u");
    else if (size && size->bytes > 0 && size->bytes <= mostMarkedBytes && !m_scope.types.hasPackedFields(type))
        m_marks[&declaration] = m_scope.uniqueName("marks");
    else
        m_scope.additions.addUnchecked(
            declaration,
            formatted("whether {} is set before it is read, since it is packed, larger than 4 KiB or of unknown size",
                      declaration.name));
}

std::string Variables::boundsOf(const SyntaxNode& name) const {
    const SyntaxNode* declaration = m_scope.program.variableOf(name);
    return declaration ? boundsOfDeclaration(*declaration) : std::string();
}

std::string Variables::boundsOfDeclaration(const SyntaxNode& declaration) const {
    return m_bounds.contains(&declaration) ? m_bounds.at(&declaration) : std::string();
}

std::string Variables::objectBounds(const SyntaxNode& declaration) {
    const Type& type = m_scope.types.of(declaration);
    if (type.isArray() && type.dimensions.front() == 0)
        return "&clwb_any";
    const bool isTraced = type.space == AddressSpace::Local || type.space == AddressSpace::Global;
    return formatted("clwb_variable(&{}, (ulong)(size_t)&{}, sizeof({}), {}, {}, {:d}, {})",
                     m_scope.declare("clwb_Bounds", "object"), declaration.name, declaration.name,
                     m_scope.additions.objectOf(declaration), static_cast<int>(type.space), isTraced,
                     hasMarks(declaration) ? m_marks.at(&declaration) : "0");
}

std::string Variables::setLanesOf(const SyntaxNode& declaration) const {
    return m_setLanes.contains(&declaration) ? m_setLanes.at(&declaration) : std::string();
}

std::string Variables::tracked(const SyntaxNode& statement, std::string text) {
    for (const SyntaxNode& declaration : statement.children) {
        const std::string& name = declaration.name;
        // An unset variable starts as zero, since a compiler may otherwise assume that the checks of its value pass.
        // That must not undo what the statement itself gives it, as in `float c, s = sincos(x, &c);`.
        const bool isZeroed = !anyNode(
            statement, [&](const SyntaxNode& node) { return m_scope.program.variableOf(node) == &declaration; });
        if (m_setLanes.contains(&declaration)) {
            const std::string bounds = boundsOfDeclaration(declaration);
            text.insert(0, m_setLanes.at(&declaration) + " = 0; " + (bounds.empty() ? "" : bounds + " = clwb_none; "));
            text += isZeroed ? formatted(" {} = 0;", name) : "";
        } else if (hasMarks(declaration)) {
            m_scope.additions.hasMarks = true;
            text.insert(0, formatted("uchar {}[{}] = {{0}}; ", m_marks.at(&declaration),
                                     m_scope.types.sizeOf(m_scope.types.of(declaration))->bytes));
            text += isZeroed ? formatted(" clwb_clear((__private uchar *)&{0}, sizeof({0}));", name) : "";
        } else if (declaration.kind == "VarDecl" && m_scope.types.of(declaration).space == AddressSpace::Local) {
            text += formatted(" if (CLWB_OBJECTS) clwb->objects[{}] = *{};", m_scope.additions.objectOf(declaration),
                              objectBounds(declaration));
        }
    }
    return text;
}

std::string Variables::trackedInLoopHead(const SyntaxNode& statement, std::string text) const {
    if (const std::string set = setLanesOf(statement.children.front()); !set.empty())
        text.insert(text.rfind(';'), formatted(" = ({} = 0, 0)", set));
    return text;
}

} // namespace clwb::instrumenting
