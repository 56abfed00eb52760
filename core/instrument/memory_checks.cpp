#include "core/instrument/memory_checks.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/instrument/swizzles.h"

namespace clwb::instrumenting {
namespace {

/// Whether a cast makes a pointer from a pointer.
bool keepsObject(const SyntaxNode& node) {
    return node.kind.ends_with("CastExpr") &&
           (node.operation == "BitCast" || node.operation == "NoOp" || node.operation == "AddressSpaceConversion");
}

} // namespace

const SyntaxNode& writtenPointer(const SyntaxNode& node) {
    return node.kind == "ImplicitCastExpr" && keepsObject(node) ? writtenPointer(node.children.front()) : node;
}

bool isNullConstant(const SyntaxNode& node) {
    return node.operation == "NullToPointer" ||
           ((node.kind == "ParenExpr" || keepsObject(node)) && isNullConstant(node.children.front()));
}

std::string MemoryChecks::accessCall(const SyntaxNode& node, Site site, const Type& type, const Pointer& address,
                                     const std::string& bytes, const std::string& alignment, const char* more) {
    Additions& additions = m_scope.additions;
    additions.hasGenericPointers = additions.hasGenericPointers || type.space == AddressSpace::Generic;
    if (m_probes) {
        site.space = type.space;
        site.type = additions.valueTypes.indexOf(type);
        site.hasRoughExtent = std::string_view(more).find("clwb_untraced") != std::string_view::npos;
    }
    const std::size_t number = additions.addSite(node, site);
    const std::string call =
        formatted("clwb_access_{}(clwb, {}, ({} void *)({}), {}, {}, {}{}, {}, {}, {})", nameOf(type.space), number,
                  qualifierOf(type.space), address.text, bytes, alignment,
                  !site.writes ? "clwb_reads"
                  : site.reads ? "clwb_reads | clwb_writes"
                               : "clwb_writes",
                  more, site.lanes, site.laneMask, address.bounds);
    return m_probes ? m_probes->access(number, call, bytes) : call;
}

std::string MemoryChecks::checkedAddress(const SyntaxNode& node, const Type& type, const std::string& value,
                                         const Pointer& address, Site site, const char* more, bool isAligned) {
    constexpr std::uint64_t mostScratchOnChip = 2048;
    const auto size = m_scope.types.sizeOf(type);
    const bool needsScratch = std::string_view(more).find("clwb_in_bounds") == std::string_view::npos;
    const bool isOnChip = type.space != AddressSpace::Global && type.space != AddressSpace::Generic;
    if (!size || (needsScratch && isOnChip && size->bytes > mostScratchOnChip)) {
        m_scope.additions.addUncheckedAccess(
            node, "an access to a whole struct, since the struct is too large or its size is not known");
        if (type.space == AddressSpace::Private || type.space == AddressSpace::Generic)
            m_scope.additions.unseenPrivateWrite = &node;
        return address.text;
    }
    if (needsScratch)
        m_scope.additions.needScratch(type.space, size->bytes);
    site.bytes = size->isExact ? size->bytes : 0;
    site.isVolatile = type.isVolatile;
    site.isRecord = type.isRecord();
    return accessCall(
        node, site, type, address, formatted("sizeof({})", value),
        isAligned && type.space != AddressSpace::Private ? formatted("__alignof__(__typeof__({}))", value) : "1", more);
}

std::string MemoryChecks::checkedArgument(const SyntaxNode& call, const SyntaxNode& argument, Site site,
                                          const std::string& bytes, const std::string& alignment,
                                          const std::string& offset) {
    constexpr std::uint64_t largestVectorBytes = 128;
    const SyntaxNode& written = writtenPointer(argument);
    Type target = m_scope.types.targetOf(written);
    if (target.element && target.element->lanes == 1 && site.lanes > 1) { // as for vload4()
        if (site.lanes == 3) // which are three in memory, unlike those of a float3
            target.dimensions = {3};
        else
            target.element->lanes = site.lanes;
    }
    Pointer address = pointer(written);
    if (!offset.empty())
        address.text = formatted("({}) + {}", address.text, offset);
    site.isVolatile = target.isVolatile;
    m_scope.additions.needScratch(target.space, site.bytes > 0 ? site.bytes : largestVectorBytes);
    return formatted(
        "(({}){})", m_scope.typeOfValue(written),
        accessCall(call, site, target, address, bytes, target.space == AddressSpace::Private ? "1" : alignment, ""));
}

std::string MemoryChecks::variableAccess(const SyntaxNode& lvalue, const SyntaxNode& declaration,
                                         std::uint32_t laneMask) {
    const std::size_t site =
        m_scope.additions.addSite(lvalue, {.kind = SiteKind::Variable, .name = declaration.name, .reads = true});
    return formatted("clwb_note(clwb, clwb_uninitialized, (~{} & {}u) != 0, {}, 0)",
                     m_variables.setLanesOf(declaration), laneMask, site);
}

std::string MemoryChecks::access(const SyntaxNode& lvalue, Site site) {
    const LanesOf lanes = lanesOf(m_scope.program, lvalue);
    const SyntaxNode& whole = *lanes.whole;
    const std::string original = m_scope.program.textOf(whole);
    site.lanes = lanes.lanes;
    site.laneMask = lanes.mask;
    // Which lane a subscript takes is known only at run time, so the access says nothing of races or unset lanes.
    const char* more = lanes.isExact ? "" : " | clwb_untraced | clwb_any_lane";
    std::string text;
    if (lanes.isThroughPointer) {
        text = formatted("(({}){})", m_scope.typeOfValue(whole),
                         checkedAddress(lvalue, m_scope.types.targetOf(whole), "*(" + original + ")", pointer(whole),
                                        site, more, true));
    } else {
        const Place found = place(whole, &site);
        const Type& type = m_scope.types.of(whole);
        const bool isWatched =
            found.variable &&
            (type.space == AddressSpace::Local || type.space == AddressSpace::Global ||
             m_variables.hasMarks(*found.variable) || (m_probes && m_probes->needsEvent(whole, site)));
        text = found.text;
        if (!found.isSettled && (!found.bounds.empty() || isWatched)) {
            const Pointer address{"&(" + found.text + ")",
                                  isWatched ? m_variables.objectBounds(*found.variable) : found.bounds};
            const std::string flags = std::string(more) + (isWatched ? " | clwb_in_bounds" : "") +
                                      (type.isRecord() ? " | clwb_any_lane" : "");
            const auto dereferenced = [&] {
                return formatted("(*(__typeof__(&({}))){})", original,
                                 checkedAddress(lvalue, type, original, address, site, flags.c_str(), true));
            };
            text = m_probes && !site.writes ? m_probes->load(whole, dereferenced) : dereferenced();
        }
    }
    Replacements replacements{{&whole, text}};
    for (const SyntaxNode* node = &lvalue; node != &whole && !node->children.empty(); node = &node->children.front())
        if (node->kind == "ArraySubscriptExpr")
            replacements[&node->children[1]] =
                checkedIndex(*node, node->children[0], node->children[1],
                             m_scope.types.of(node->children[0]).value().value_or(ElementType{}).lanes, site);
    text = m_scope.replaced(lvalue, replacements);
    const SyntaxNode* variable = lanes.isThroughPointer ? nullptr : m_scope.program.variableOf(whole);
    if (variable && !site.writes && lanes.isExact && !m_variables.setLanesOf(*variable).empty())
        return formatted("({}, {})", variableAccess(lvalue, *variable, lanes.mask), text);
    return text;
}

std::string MemoryChecks::assignment(const SyntaxNode& node, const std::string& symbol, const std::string& value) {
    const SyntaxNode& target = node.children.front();
    const bool reads = (symbol.empty() ? node.operation : symbol) != "=";
    const std::size_t earlierWrites = m_probes ? m_probes->pendingWrites() : 0;
    Replacements parts{
        {&target, access(target, {.reads = reads,
                                  .writes = true,
                                  .storesConstant = !reads && m_scope.program.isConstant(node.children[1])})}};
    if (const std::string bounds = m_variables.boundsOf(target); !reads && !bounds.empty())
        parts[&node.children[1]] = carried(node.children[1], "&" + bounds, m_scope.typeOfValue(target));
    std::string text =
        symbol.empty() ? m_scope.spliced(node, parts) : formatted("({} {} {})", parts[&target], symbol, value);
    text = withSetLanes(target, reads, std::move(text));
    return m_probes ? m_probes->assignment(node, text, earlierWrites) : text;
}

std::string MemoryChecks::withSetLanes(const SyntaxNode& target, bool reads, std::string text) {

    const LanesOf lanes = lanesOf(m_scope.program, target);
    const SyntaxNode* variable = lanes.isThroughPointer ? nullptr : m_scope.program.variableOf(*lanes.whole);
    const std::string set = variable ? m_variables.setLanesOf(*variable) : "";
    if (set.empty())
        return text;
    if (reads)
        return lanes.isExact ? formatted("({}, {})", variableAccess(target, *variable, lanes.mask), text) : text;
    if (!lanes.isExact)
        return formatted("({} = ~0u, {})", set, text);
    return formatted("({}, {} |= {}u, {})", text, set, lanes.mask, m_scope.program.textOf(target));
}

MemoryChecks::Place MemoryChecks::place(const SyntaxNode& lvalue, const Site* use) {
    if (const SyntaxNode* variable = m_scope.program.variableOf(lvalue))
        return {.text = m_scope.program.textOf(lvalue), .variable = variable};
    if (lvalue.kind == "ParenExpr") {
        Place inner = place(lvalue.children.front(), use);
        inner.text = m_scope.replaced(lvalue, {{&lvalue.children.front(), inner.text}});
        return inner;
    }
    if (lvalue.kind == "UnaryOperator" && lvalue.operation == "*") {
        const Pointer target = pointer(lvalue.children.front());
        return {m_scope.replaced(lvalue, {{&lvalue.children.front(), target.text}}), target.bounds};
    }
    if (lvalue.kind == "ArraySubscriptExpr")
        return element(lvalue, use);
    if (lvalue.kind == "MemberExpr")
        return member(lvalue, use);
    return {.text = m_scope.rewrite(lvalue), .isSettled = true}; // a literal, or what a function returned
}

std::string MemoryChecks::checkedIndex(const SyntaxNode& subscript, const SyntaxNode& indexed, const SyntaxNode& index,
                                       std::uint64_t length, const Site& use) {
    std::string position = m_scope.rewrite(index);
    if (const auto literal = Number::fromText(position);
        literal && literal->real() >= 0 && literal->real() < static_cast<double>(length))
        return position;
    const ScalarKind kind = m_scope.types.of(index).value().value_or(ElementType{ScalarKind::Long}).scalar;
    const Site site{.kind = SiteKind::Index,
                    .name = joined(splitWords(m_scope.program.textOf(indexed)), " "),
                    .reads = use.reads,
                    .writes = use.writes,
                    .length = length};
    return formatted("clwb_index_{}(clwb, {}, ({}), {})",
                     sizeOf(kind) == 8          ? "long"
                     : kind == ScalarKind::UInt ? "uint"
                                                : "int",
                     m_scope.additions.addSite(subscript, site), position, length);
}

MemoryChecks::Place MemoryChecks::element(const SyntaxNode& subscript, const Site* use) {
    const bool isReversed = m_scope.types.of(subscript.children[1]).isPointer(); // as in 2[a]
    const SyntaxNode &base = subscript.children[isReversed ? 1 : 0], &index = subscript.children[isReversed ? 0 : 1];
    const SyntaxNode* array = base.operation == "ArrayToPointerDecay" ? &base.children.front() : nullptr;
    const std::uint64_t length =
        array && m_scope.types.of(*array).isArray() ? m_scope.types.of(*array).dimensions.front() : 0;
    // A struct may end in an array of one, which stands for as many as the buffer has room for.
    if (!use || length == 0 || (length == 1 && array->withoutParentheses().kind == "MemberExpr")) {
        const Pointer target = pointer(base);
        return {m_scope.spliced(subscript, {{&base, target.text}}), target.bounds};
    }
    Place whole = place(*array, use);
    whole.text = m_scope.replaced(
        subscript, {{&base, whole.text}, {&index, checkedIndex(subscript, *array, index, length, *use)}});
    return whole;
}

MemoryChecks::Place MemoryChecks::member(const SyntaxNode& node, const Site* use) {
    const SyntaxNode& base = node.children.front();
    Place whole;
    if (node.isArrow) {
        const Pointer target = pointer(base);
        whole = {target.text, target.bounds};
    } else {
        whole = place(base, use);
    }
    if (node.name.empty()) // an unnamed struct or union within a struct adds nothing to the text
        return whole;
    const SyntaxNode* named = &base;
    while (named->kind == "MemberExpr" && named->name.empty())
        named = &named->children.front();
    const bool isArrow = m_scope.types.of(*named).isPointer();
    // A pointer to a packed member would lose the fact that it is not aligned, so the whole struct is checked instead.
    if (use && !whole.isSettled && m_scope.types.isPacked(node)) {
        const std::string value = (isArrow ? "*(" : "(") + m_scope.program.textOf(*named) + ")";
        const Type& type = isArrow ? m_scope.types.targetOf(*named) : m_scope.types.of(*named);
        if (!whole.bounds.empty())
            whole.text = formatted("({}(__typeof__(&{})){})", isArrow ? "" : "*", value,
                                   checkedAddress(node, type, value,
                                                  {isArrow ? whole.text : "&(" + whole.text + ")", whole.bounds},
                                                  {.reads = use->reads, .writes = use->writes},
                                                  " | clwb_untraced | clwb_any_lane", false));
        if (type.space == AddressSpace::Local || (type.space != AddressSpace::Private && use->writes))
            m_scope.additions.addUncheckedAccess(node, "races on a member of a packed struct");
        whole.isSettled = true;
    }
    whole.text = m_scope.replaced(node, {{named, whole.text}});
    return whole;
}

Pointer MemoryChecks::addressOf(const SyntaxNode& lvalue) {
    const Place found = place(lvalue, nullptr);
    if (!found.variable && found.bounds.empty())
        m_scope.additions.addUnchecked(lvalue, "accesses through a pointer to this value, which is no variable");
    return {found.text, found.variable         ? m_variables.objectBounds(*found.variable)
                        : found.bounds.empty() ? "&clwb_any"
                                               : found.bounds};
}

Pointer MemoryChecks::lookedUp(const SyntaxNode& node) {
    const AddressSpace space = m_scope.types.targetOf(node).space;
    const std::string bounds = "&" + m_scope.declare("clwb_Bounds", "found");
    m_scope.additions.findsObjects = true;
    m_scope.additions.hasGenericPointers = m_scope.additions.hasGenericPointers || space == AddressSpace::Generic;
    if (space == AddressSpace::Private || space == AddressSpace::Generic)
        m_scope.additions.unseenPrivateWrite = &node;
    return {formatted("(({})clwb_find_{}(clwb, {}, ({} void *)({}), {}, {}))", m_scope.typeOfValue(node), nameOf(space),
                      m_scope.additions.addSite(node, {.kind = SiteKind::LostPointer}), qualifierOf(space),
                      m_scope.rewrite(node), static_cast<int>(space), bounds),
            bounds};
}

Pointer MemoryChecks::converted(const SyntaxNode& cast) {
    const SyntaxNode& operand = cast.children.front();
    Pointer inner = pointer(operand);
    const AddressSpace from = m_scope.types.targetOf(operand).space, to = m_scope.types.targetOf(cast).space;
    if (from != to) {
        const std::string held = m_scope.declare(qualifierOf(from) + " void *", "held"),
                          bounds = "&" + m_scope.declare("clwb_Bounds", "converted");
        inner = {formatted("({0} = ({1} void *)({2}), clwb_convert({3}, {4}, (ulong)(size_t){0}, (ulong)(size_t)({5} "
                           "void *){0}), ({6}){0})",
                           held, qualifierOf(from), inner.text, bounds, inner.bounds, qualifierOf(to),
                           m_scope.typeOfValue(operand)),
                 bounds};
    }
    return {m_scope.replaced(cast, {{&operand, inner.text}}), inner.bounds};
}

Pointer MemoryChecks::pointer(const SyntaxNode& node) {
    if (isNullConstant(node))
        return {m_scope.program.textOf(node), "&clwb_none"};
    const auto around = [&](const SyntaxNode& child, const Pointer& inner) {
        return Pointer{m_scope.spliced(node, {{&child, inner.text}}), inner.bounds};
    };
    if (node.children.empty())
        return lookedUp(node);
    const SyntaxNode &first = node.children.front(), &last = node.children.back();
    if (node.kind == "ParenExpr")
        return around(first, pointer(first));
    if (keepsObject(node))
        return converted(node);
    if (node.operation == "ArrayToPointerDecay" || (node.kind == "UnaryOperator" && node.operation == "&"))
        return around(first, addressOf(first));
    if (const std::string bounds = m_variables.boundsOf(first);
        !bounds.empty() && (node.operation == "LValueToRValue" || assignedBy(node)))
        return {m_scope.rewrite(node), "&" + bounds};
    if (node.kind == "BinaryOperator" && node.operation != "=") {
        const SyntaxNode& operand = node.operation == "," || !m_scope.types.of(first).isPointer() ? last : first;
        return around(operand, pointer(operand));
    }
    if (node.kind == "ConditionalOperator") {
        const std::string bounds = "&" + m_scope.declare("clwb_Bounds", "chosen"), type = m_scope.typeOfValue(node);
        return {m_scope.spliced(node, {{&node.children[1], carried(node.children[1], bounds, type)},
                                       {&last, carried(last, bounds, type)}}),
                bounds};
    }
    if (node.kind == "CallExpr" && m_scope.program.calleeOf(node)) {
        const std::string bounds = "&" + m_scope.declare("clwb_Bounds", "returned");
        return {userCall(node, bounds), bounds};
    }
    return lookedUp(node);
}

std::string MemoryChecks::carried(const SyntaxNode& node, const std::string& to, const std::string& typeOfNull) {
    if (isNullConstant(node))
        return formatted("(*{} = clwb_none, ({})0)", to, typeOfNull);
    const SyntaxNode& written = writtenPointer(node);
    const AddressSpace space = m_scope.types.targetOf(written).space;
    m_scope.additions.hasGenericPointers = m_scope.additions.hasGenericPointers || space == AddressSpace::Generic;
    const Pointer value = pointer(node);
    return formatted("(({})clwb_carry_{}(({} void *)({}), {}, {}))", m_scope.typeOfValue(written), nameOf(space),
                     qualifierOf(space), value.text, to, value.bounds);
}

std::string MemoryChecks::samplerBounds(const SyntaxNode& sampler) const {
    const SyntaxNode& value = sampler.bare();
    if (const std::string bounds = m_variables.boundsOf(value); !bounds.empty())
        return "&" + bounds;
    if (const SyntaxNode* variable = m_scope.program.variableOf(value))
        return initializerOf(*variable) ? samplerBounds(*initializerOf(*variable)) : "&clwb_any";
    // A sampler that names no addressing mode has none. The meaning of a plain number depends on the device.
    const std::string text = m_scope.program.textOf(value);
    const bool definesAll = text.find("CLK_") == text.npos ||
                            (text.find("CLK_ADDRESS_") != text.npos && text.find("CLK_ADDRESS_NONE") == text.npos);
    return definesAll ? "&clwb_any" : "&clwb_none";
}

std::string MemoryChecks::userCall(const SyntaxNode& call, std::string resultBounds) {
    const SyntaxNode& callee = *m_scope.program.calleeOf(call);
    const std::vector<const SyntaxNode*> parameters = parametersOf(callee);
    Replacements parts{{&call.children.front(), checkedNameOf(callee)}};
    std::vector<std::string> hidden;
    for (std::size_t i = 0; i < parameters.size() && i + 1 < call.children.size(); ++i) {
        const SyntaxNode& argument = call.children[i + 1];
        if (m_scope.types.of(*parameters[i]).isPointer()) {
            const Pointer value = pointer(argument);
            parts[&argument] = value.text;
            hidden.push_back(value.bounds);
        } else if (hasBounds(m_scope.types, *parameters[i])) {
            hidden.push_back(samplerBounds(argument));
        }
    }
    if (returnsPointer(m_scope.program, callee))
        hidden.push_back(resultBounds.empty() ? "&" + m_scope.declare("clwb_Bounds", "returned")
                                              : std::move(resultBounds));
    hidden.emplace_back("clwb");
    if (m_probes)
        hidden.push_back(m_probes->contextOfCallee(call));
    std::string text = m_scope.spliced(call, parts);
    text.insert(text.size() - 1, (parameters.empty() ? "" : ", ") + joined(hidden));
    return m_probes ? m_probes->call(call, text) : text;
}

} // namespace clwb::instrumenting
