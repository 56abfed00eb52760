#include "core/instrument/probes.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/instrument/float_operations.h"
#include "core/instrument/swizzles.h"

#include <algorithm>
#include <utility>

namespace clwb::instrumenting {

namespace {

/// A do loop counts a pass when it ends, and the others when their condition is evaluated.
const char* counterStartOf(const SyntaxNode& loop) {
    return loop.kind == "DoStmt" ? "0u" : "~0u";
}

/// The array or struct variable that an lvalue is a part of, or the variable that it is.
const SyntaxNode* variableAround(const ProgramIndex& program, const SyntaxNode& lvalue) {
    const SyntaxNode& node = lvalue.withoutParentheses();
    const bool isPart = (node.kind == "MemberExpr" && !node.isArrow) || node.kind == "ArraySubscriptExpr" ||
                        node.operation == "ArrayToPointerDecay";
    return isPart ? variableAround(program, node.children.front()) : program.variableOf(node);
}

} // namespace

Probes::Probes(FunctionScope& scope, const Variables& variables)
    : m_scope(scope), m_variables(variables), m_outline(scope) {
    for (const auto& [index, loop] : m_outline.loops())
        m_passCounters[index] = scope.declare("uint", "pass", counterStartOf(*loop));
}

std::string Probes::contextIn(std::optional<std::size_t> loop) const {
    if (!loop)
        return "clwb_context";
    return formatted("clwb_mix({}, {})", contextIn(m_scope.additions.kernel.outline.loops[*loop].parent),
                     m_passCounters.at(*loop));
}

/// The loops within start again here, since no statement can be put between a loop and its #pragma unroll.
std::string Probes::nextPass(std::size_t loop) const {
    const SyntaxNode& outer = *m_outline.loops().at(loop);
    std::string text = "++" + m_passCounters.at(loop);
    for (const auto& [index, inner] : m_outline.loops())
        if (index > loop && inner->begin < outer.end)
            text += formatted(", {} = {}", m_passCounters.at(index), counterStartOf(*inner));
    return text;
}

std::string Probes::step(const SyntaxNode& node, const SyntaxNode& within, Site site) {
    site.function = m_outline.index();
    site.position = node.end;
    site.loop = m_outline.loopOf(within);
    if (site.kind == SiteKind::Statement) {
        site.flops = floatOperationsOf(m_scope.program, node);
        site.hasBarrier = anyNode(node, [this](const SyntaxNode& part) {
            const std::string function = m_scope.program.builtInOf(part);
            return function == "barrier" || function == "work_group_barrier";
        });
    }
    return formatted("clwb_step(clwb, {}, {}, {})", m_scope.additions.addSite(node, site),
                     site.loop ? m_passCounters.at(*site.loop) : "0", contextIn(site.loop));
}

bool Probes::isRecorded(const SyntaxNode& declaration) const {
    const Type& type = m_scope.types.of(declaration);
    return declaration.kind.ends_with("VarDecl") && !declaration.name.empty() && type.space == AddressSpace::Private &&
           type.opaque.empty();
}

std::string Probes::valueOf(const SyntaxNode& declaration, const SyntaxNode& at, Site site,
                            const std::string& isWanted) {
    const Type& type = m_scope.types.of(declaration);
    site.kind = SiteKind::Assignment;
    site.name = declaration.name;
    site.type = m_scope.additions.valueTypes.indexOf(type);
    site.object = static_cast<std::uint32_t>(m_scope.additions.objectOf(declaration));
    const std::string code = formatted("{} | clwb_value_written{}", m_scope.additions.addSite(at, site),
                                       m_outline.isSetOnce(declaration) ? " | clwb_always_kept" : "");
    if (const std::string bounds = m_variables.boundsOfDeclaration(declaration); !bounds.empty())
        return formatted("CLWB_POINTER({}, {}, {}, {})", isWanted, code, declaration.name, bounds);
    return formatted("{}({}, {}, {})", type.isArray() ? "CLWB_ARRAY" : "CLWB_VALUE", isWanted, code, declaration.name);
}

std::string Probes::entry() {
    const SyntaxNode& function = m_scope.function;
    const SyntaxNode head{.begin = function.nameAt, .end = bodyOf(function)->begin};
    std::string text = step(head, head, {.kind = SiteKind::Entry, .name = function.name}) + "; ";
    for (const SyntaxNode* parameter : parametersOf(function))
        if (isRecorded(*parameter))
            text += valueOf(*parameter, head, {}, "1") + "; ";
    return text;
}

std::string Probes::declarationStep(const SyntaxNode& declarations) {
    Site site{.kind = SiteKind::Statement};
    for (const SyntaxNode& declaration : declarations.children)
        if (isRecorded(declaration))
            site.declares.push_back(static_cast<std::uint32_t>(m_scope.additions.objectOf(declaration)));
    const bool callsAnything = anyNode(declarations, [](const SyntaxNode& node) { return node.kind == "CallExpr"; });
    return site.declares.empty() && !callsAnything ? std::string() : step(declarations, declarations, site);
}

std::string Probes::before(const SyntaxNode& node) {
    if (node.kind == "DeclStmt")
        return m_outline.isLoopHead(node) ? std::string() : declarationStep(node);
    if (m_outline.isStatement(node) || node.kind == "ReturnStmt" || node.kind == "BreakStmt" ||
        node.kind == "ContinueStmt" || node.kind == "GotoStmt")
        return step(node, node, {.kind = SiteKind::Statement});
    const std::uint32_t flops = m_outline.isOptionalOperand(node) ? floatOperationsOf(m_scope.program, node) : 0;
    if (flops == 0)
        return {};
    return formatted("CLWB_OPERATIONS({})",
                     m_scope.additions.addSite(node, {.kind = SiteKind::Operations, .flops = flops}));
}

std::string Probes::initialValuesOf(const SyntaxNode& declarations, const std::string& isWanted,
                                    const char* separator) {
    std::string text;
    for (const SyntaxNode& declaration : declarations.children)
        if (isRecorded(declaration) && declaration.hasInitializer)
            text += valueOf(declaration, declarations, {}, isWanted) + separator;
    return text;
}

std::string Probes::afterDeclarations(const SyntaxNode& declarations) {
    return " " + initialValuesOf(declarations, "1", "; ");
}

/// A for loop's head has no room for a statement, so its step goes into the first initial value.
std::string Probes::initializer(const SyntaxNode& value, const std::string& text) {
    const SyntaxNode* head = m_outline.loopHeadBegunBy(value);
    std::string begin = head ? declarationStep(*head) : std::string();
    if (begin.empty())
        return text;
    for (const auto& [index, loop] : m_outline.loops())
        if (&loop->children.front() == head) // a goto may have come back to the loop
            begin += formatted(", {} = {}", m_passCounters.at(index), counterStartOf(*loop));
    return formatted("({}, {})", begin, text);
}

std::string Probes::holding(const SyntaxNode& node, const std::string& text,
                            const std::function<std::string(const std::string&)>& after) {
    if (node.type == "void" || m_outline.isStatement(node))
        return formatted("({}, {})", text, after({}));
    const std::string name = m_scope.uniqueName("value");
    return formatted("({{ {0} {1} = ({2}); {3}; {1}; }})", m_scope.typeOfValue(node), name, text, after(name));
}

std::string Probes::condition(const SyntaxNode& statement, const std::string& text) {
    const SyntaxNode head{.begin = statement.begin, .end = statement.children.back().begin};
    const SyntaxNode& node = statement.condition() ? *statement.condition() : head;
    const std::string begin =
        step(node, statement, {.kind = SiteKind::Statement, .isLoopCondition = statement.isLoop()});
    const std::size_t branch = m_scope.additions.addSite(
        node, {.kind = SiteKind::Branch, .name = statement.kind == "SwitchStmt" ? "switch" : ""});
    if (statement.kind == "SwitchStmt")
        return holding(node, begin + ", " + text, [&](const std::string& value) {
            return formatted("clwb_branch(clwb, {}, (uint){})", branch, value);
        });

    const std::string outcome = formatted("{}, clwb_branch(clwb, {}, ({}) != 0)", begin, branch, text);
    const std::optional<std::size_t> loop = m_outline.loopOf(statement);
    if (!statement.isLoop() || !loop)
        return "(" + outcome + ")";
    if (statement.kind == "DoStmt")
        return formatted("({{ const uint clwb_goes_on = ({}); {}; clwb_goes_on; }})", outcome, nextPass(*loop));
    // What the head declared is recorded before the first pass, since that is the first place where it is in scope.
    const SyntaxNode& first = statement.children.front();
    return formatted("({}{}, {})",
                     m_outline.isLoopHead(first) ? initialValuesOf(first, m_passCounters.at(*loop) + " == ~0u", ", ")
                                                 : "",
                     nextPass(*loop), outcome);
}

std::string Probes::returning(const SyntaxNode& value, const std::string& text) {
    // The text of `value` lacks the conversion to the function's own type, which only its node knows.
    const Type& type = m_scope.types.of(value);
    const std::size_t site = m_scope.additions.addSite(
        value, {.kind = SiteKind::Result, .type = m_scope.additions.valueTypes.indexOf(type)});
    const bool isBool = value.operation.ends_with("ToBoolean") || value.type == "bool" || value.type == "_Bool";
    const std::string declared = isBool ? "bool" : type.value() ? type.element->name() : m_scope.typeOfValue(value);
    return formatted("do {{ {} clwb_returned = ({}); CLWB_VALUE(1, {} | clwb_value_written, clwb_returned); return "
                     "clwb_returned; }} while (0)",
                     declared, text, site);
}

std::string Probes::contextOfCallee(const SyntaxNode& call) const {
    return formatted("clwb_mix({}, {}u)", contextIn(m_outline.loopOf(call)), call.end);
}

std::string Probes::call(const SyntaxNode& call, const std::string& text) {
    return holding(call, text, [&](const std::string&) {
        return step(call, call, {.kind = SiteKind::Resumption, .name = m_scope.program.calleeOf(call)->name});
    });
}

bool Probes::needsEvent(const SyntaxNode& lvalue, const Site& use) const {
    const Type& type = m_scope.types.of(lvalue);
    return !m_scope.program.variableOf(lvalue) && type.opaque.empty() &&
           (type.space == AddressSpace::Private ? use.writes : type.space == AddressSpace::Constant);
}

std::string Probes::access(std::size_t site, const std::string& address, const std::string& bytes) {
    const Site& use = m_scope.additions.kernel.sites[site];
    const bool recordsRead = use.reads && use.space != AddressSpace::Private;
    if (use.isAtomic || !(recordsRead || use.writes))
        return address;
    if (m_isLoading) {
        m_loadedSite = site;
        return address;
    }
    const std::string space = qualifierOf(use.space), held = m_scope.declare(space + " void *", "held");
    const auto value = [&](const char* part) {
        return formatted("CLWB_MEMORY({}, {} | {}, {}, {})", space, site, part, held, bytes);
    };
    if (use.writes)
        m_pendingWrites.push_back(value("clwb_value_written"));
    return formatted("({0} = {1}, {2}{0})", held, address, recordsRead ? value("clwb_value_read") + ", " : "");
}

std::string Probes::load(const SyntaxNode& lvalue, const std::function<std::string()>& checked) {
    m_isLoading = true;
    std::string text = checked();
    m_isLoading = false;
    const std::optional<std::size_t> site = std::exchange(m_loadedSite, std::nullopt);
    if (!site)
        return text;
    return holding(lvalue, text, [&](const std::string& value) {
        return formatted("CLWB_VALUE(1, {} | clwb_value_read, {})", *site, value);
    });
}

std::string Probes::pixel(const SyntaxNode& call, std::size_t site, const SyntaxNode& at,
                          const std::string& coordinates) {
    if (!m_scope.additions.kernel.sites[site].writes) {
        const std::string text = m_scope.spliced(call, {{&at, coordinates}});
        return holding(call, text, [&](const std::string& value) {
            return value.empty() ? "0" : formatted("CLWB_VALUE(1, {} | clwb_value_read, {})", site, value);
        });
    }
    // The colour's own text may be a scalar that the call converts.
    const SyntaxNode& colour = call.children.back();
    const std::string name = m_scope.uniqueName("colour"), text = m_scope.rewrite(colour);
    return formatted("({{ {0} {1} = ({2}); {3}; CLWB_VALUE(1, {4} | clwb_value_written, {1}); }})",
                     m_scope.types.of(colour).value().value_or(ElementType{}).name(), name, text,
                     m_scope.spliced(call, {{&at, coordinates}, {&colour, name}}), site);
}

std::string Probes::afterWrites(const SyntaxNode& node, const std::string& text, std::size_t earlierWrites) {
    if (m_pendingWrites.size() == earlierWrites)
        return text;
    const std::vector<std::string> own(m_pendingWrites.begin() + static_cast<std::ptrdiff_t>(earlierWrites),
                                       m_pendingWrites.end());
    m_pendingWrites.resize(earlierWrites);
    return holding(node, text, [&](const std::string&) { return joined(own); });
}

std::string Probes::assignment(const SyntaxNode& node, const std::string& text, std::size_t earlierWrites) {
    const LanesOf lanes = lanesOf(m_scope.program, node.children.front());
    const SyntaxNode* variable = lanes.isThroughPointer ? nullptr : variableAround(m_scope.program, *lanes.whole);
    if (m_pendingWrites.size() == earlierWrites && variable && isRecorded(*variable)) {
        const bool isWhole = m_scope.program.variableOf(*lanes.whole) != nullptr;
        m_pendingWrites.push_back(
            valueOf(*variable, node, isWhole ? Site{.lanes = lanes.lanes, .laneMask = lanes.mask} : Site{}, "1"));
    }
    return afterWrites(node, text, earlierWrites);
}

} // namespace clwb::instrumenting
