#include "core/instrument/launch_reach.h"

#include "core/base/text.h"
#include "core/instrument/interval.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

namespace clwb::instrumenting {
namespace {

/// An integer, or a pointer with its offset in bytes. Any other value is unknown.
struct Estimate {
    Interval range;
    const SyntaxNode* memory = nullptr; ///< the kernel's parameter, or the array, that a pointer points into
    bool changesInLoop = false;
};

Estimate estimateOf(std::string_view operation, const Estimate& a, const Estimate& b) {
    return {applyOperator(operation, a.range, b.range), a.memory ? a.memory : b.memory,
            a.changesInLoop || b.changesInLoop};
}

/// What is known at one point of a function.
struct KnownValues {
    std::map<const SyntaxNode*, Estimate> variables;
    bool isReached = true;
};

class ReachFinder {
public:
    ReachFinder(const ProgramIndex& program, const TrialLaunch& launch) : m_program(program), m_launch(launch) {
        const std::vector<const SyntaxNode*> parameters = parametersOf(program.kernel());
        for (const SyntaxNode* parameter : parameters) {
            const Type& type = program.types.of(*parameter);
            if (type.isPointer() || type.isImage()) {
                m_known.variables[parameter] = {Interval::of(0), parameter};
                reach.parameters[parameter->name] = {};
            } else if (const auto given = launch.integers.find(parameter->name); given != launch.integers.end()) {
                m_known.variables[parameter] = {Interval::of(static_cast<double>(given->second))};
            }
        }
        evaluate(*bodyOf(program.kernel()));
        if (m_hasGivenUp)
            for (const SyntaxNode* parameter : parameters)
                if (reach.parameters.contains(parameter->name))
                    lose({{}, parameter});
    }

    LaunchReach reach;

private:
    enum class Use { Read, Write, Both, Atomic };

    double bytesOf(const Type& type) const {
        return static_cast<double>(m_program.types.sizeOf(type).value_or(TypeSize{1}).bytes);
    }

    Estimate advanced(const Estimate& pointer, std::string_view sign, const Estimate& count, double bytesEach) const {
        return estimateOf(sign, pointer, estimateOf("*", count, {Interval::of(bytesEach)}));
    }

    void access(const Estimate& pointer, double bytes, Use use) {
        if (!pointer.memory)
            return;
        const double end = pointer.range.high + bytes;
        reach.hasUnknownIndex = reach.hasUnknownIndex || !pointer.range.isBounded();
        if (pointer.memory->kind == "VarDecl")
            return checkLocalBound(m_program.types.of(*pointer.memory), pointer,
                                   bytesOf(m_program.types.of(*pointer.memory)) - bytes);
        MemoryReach& memory = reach.parameters[pointer.memory->name];
        memory.isRead = memory.isRead || use != Use::Write;
        memory.isWritten = memory.isWritten || use != Use::Read;
        memory.isChangedAtomically = memory.isChangedAtomically || use == Use::Atomic;
        if (!pointer.range.isBounded())
            memory.bytes.reset();
        else if (memory.bytes)
            memory.bytes = std::max(*memory.bytes, static_cast<std::uint64_t>(std::max(0.0, end)));
    }

    void checkLocalBound(const Type& array, const Estimate& index, double last) {
        if (array.space == AddressSpace::Local && !index.changesInLoop && index.range.isBounded() &&
            index.range.high > last)
            ++reach.localOverruns;
    }

    /// For a pointer that goes where it cannot be followed.
    void lose(const Estimate& pointer) { access({{}, pointer.memory}, 0, Use::Both); }

    Estimate merged(const Estimate& a, const Estimate& b) {
        if (a.memory && b.memory && a.memory != b.memory) {
            lose(a);
            lose(b);
        }
        return {hull(a.range, b.range), a.memory ? a.memory : b.memory, a.changesInLoop || b.changesInLoop};
    }

    void mergeWith(const KnownValues& other) {
        if (!m_known.isReached) {
            m_known = other;
        } else if (other.isReached) {
            for (const auto& [variable, value] : other.variables)
                m_known.variables[variable] = merged(m_known.variables[variable], value);
        }
    }

    /// Where an lvalue lies. A member or a lane counts as the whole element. `bytes` is set to that element's size.
    Estimate placeOf(const SyntaxNode& lvalue, double& bytes) {
        const SyntaxNode& node = lvalue.withoutParentheses();
        bytes = bytesOf(m_program.types.of(node));
        if (const SyntaxNode* variable = m_program.variableOf(node))
            return {Interval::of(0),
                    m_program.types.of(*variable).isArray() && variable->kind == "VarDecl" ? variable : nullptr};
        const bool isPart = node.kind == "MemberExpr" || node.kind == "ExtVectorElementExpr";
        if (!isPart && node.kind != "ArraySubscriptExpr" && !(node.kind == "UnaryOperator" && node.operation == "*")) {
            lose(evaluate(node));
            return {};
        }
        const SyntaxNode& base = node.children.front();
        const bool isPointer = m_program.types.of(base).isPointer();
        const Estimate start = isPointer ? evaluate(base) : placeOf(base, bytes);
        if (isPointer)
            bytes = bytesOf(m_program.types.targetOf(base));
        if (node.kind != "ArraySubscriptExpr")
            return start;
        const Estimate index = evaluate(node.children.back());
        lose(index); // as in 2[a]
        if (const Type& array = m_program.types.of(base.bare()); array.isArray())
            checkLocalBound(array, index, static_cast<double>(array.dimensions.front()) - 1);
        return isPointer ? advanced(start, "+", index, bytes) : start;
    }

    Estimate load(const SyntaxNode& lvalue) {
        if (const SyntaxNode* variable = m_program.variableOf(lvalue)) {
            if (const auto known = m_known.variables.find(variable); known != m_known.variables.end())
                return m_aliased.contains(variable) ? Estimate{} : known->second;
            return m_program.isConstant(lvalue) ? evaluate(*initializerOf(*variable)) : Estimate{};
        }
        double bytes = 0;
        const Estimate place = placeOf(lvalue, bytes);
        access(place, bytes, Use::Read);
        return {};
    }

    Estimate assign(const SyntaxNode& node) {
        const SyntaxNode& target = *assignedBy(node);
        const bool isStep = node.kind == "UnaryOperator";
        Estimate value = isStep ? Estimate{Interval::of(1)} : evaluate(node.children.back());
        const SyntaxNode* variable = m_program.variableOf(target);
        if (!variable || m_aliased.contains(variable)) {
            double bytes = 0;
            const Estimate place = placeOf(target, bytes);
            access(place, bytes, node.operation == "=" ? Use::Write : Use::Both);
            lose(value);
            return {};
        }
        const Estimate old = m_known.variables[variable];
        const std::string operation = node.operation.substr(0, node.operation.size() - 1);
        if (operation.empty() && m_loopDepth > 0 && old.memory != value.memory) {
            lose(old); // in the next pass, the lines above see the other memory
            lose(value);
        } else if (!operation.empty()) {
            value = m_program.types.of(target).isPointer()
                        ? advanced(old, operation, value, bytesOf(m_program.types.targetOf(target)))
                        : estimateOf(operation, old, value);
        }
        m_known.variables[variable] = value;
        return isStep && node.begin == target.begin ? old : value;
    }

    /// Narrows the variables to the values for which a condition, which has been evaluated, is true or is false.
    void assume(const SyntaxNode& condition, bool holds) {
        const SyntaxNode& node = condition.bare();
        if (node.kind == "UnaryOperator" && node.operation == "!")
            return assume(node.children.front(), !holds);
        if (node.kind != "BinaryOperator")
            return;
        if (node.operation == (holds ? "&&" : "||")) {
            assume(node.children.front(), holds);
            return assume(node.children.back(), holds);
        }
        // Each comparison, its negation, and the comparison with its sides swapped.
        static const std::map<std::string, std::pair<std::string, std::string>> comparisons{
            {"<", {">=", ">"}},  {"<=", {">", ">="}},  {">", {"<=", "<"}},
            {">=", {"<", "<="}}, {"==", {"!=", "=="}}, {"!=", {"==", "!="}}};
        if (!comparisons.contains(node.operation) || anyNode(node, assignedBy))
            return;
        const std::string& comparison = holds ? node.operation : comparisons.at(node.operation).first;
        narrow(node.children.front(), comparison, node.children.back());
        narrow(node.children.back(), comparisons.at(comparison).second, node.children.front());
    }

    void narrow(const SyntaxNode& side, const std::string& comparison, const SyntaxNode& otherSide) {
        const SyntaxNode* variable = m_program.variableOf(side.bare());
        if (!m_known.variables.contains(variable) || !isInteger(side))
            return;
        const Estimate bound = evaluate(otherSide);
        Estimate& value = m_known.variables[variable];
        value.range = narrowed(value.range, comparison, bound.range);
        value.changesInLoop = value.changesInLoop || bound.changesInLoop;
    }

    /// Either branch may be null.
    Estimate choose(const SyntaxNode& condition, const SyntaxNode* ifTrue, const SyntaxNode* ifFalse) {
        evaluate(condition);
        KnownValues other = m_known;
        assume(condition, true);
        const Estimate first = ifTrue ? evaluate(*ifTrue) : Estimate{};
        std::swap(m_known, other);
        assume(condition, false);
        const Estimate second = ifFalse ? evaluate(*ifFalse) : Estimate{};
        mergeWith(other);
        return merged(first, second);
    }

    /// Gives each variable that a loop or a switch changes every value that it may come to. Returns the step of those
    /// that rise from one value by one amount.
    std::map<const SyntaxNode*, double> widen(const std::vector<const SyntaxNode*>& parts) {
        std::map<const SyntaxNode*, double> steps;
        const auto widenTarget = [&](const SyntaxNode& node) {
            const SyntaxNode* variable = assignedBy(node) ? m_program.variableOf(*assignedBy(node)) : nullptr;
            if (!m_known.variables.contains(variable))
                return;
            const std::string& operation = node.operation;
            const Interval by = node.kind == "UnaryOperator" ? Interval::of(1)
                                : operation == "=" || anyNode(node.children.back(), isChangeOrSubscript)
                                    ? Interval{}
                                    : evaluate(node.children.back()).range;
            Estimate& value = m_known.variables[variable];
            const Interval old = value.range;
            value.range = {};
            value.changesInLoop = true;
            const bool adds = operation == "++" || operation == "+=";
            if (by.low >= 0 && (adds || (old.low >= 0 && (operation == "*=" || operation == "<<="))))
                value.range.low = old.low;
            else if (by.low >= 0 && (operation == "--" || operation == "-="))
                value.range.high = old.high;
            else if (old.low >= 0 && (operation == ">>=" || operation == "/="))
                value.range = {0, old.high};
            steps[variable] = adds && old.isOneValue() && by.isOneValue() && by.low > 0 ? by.low : 1;
        };
        for (const SyntaxNode* part : parts)
            forEachNode(*part, widenTarget);
        return steps;
    }

    static bool isChangeOrSubscript(const SyntaxNode& node) {
        return assignedBy(node) || node.kind == "ArraySubscriptExpr";
    }

    void repeat(const SyntaxNode& node) {
        const bool isFor = node.kind == "ForStmt", isDo = node.kind == "DoStmt";
        if (isFor)
            evaluate(node.children.front());
        std::vector<const SyntaxNode*> parts;
        for (std::size_t i = isFor ? 1 : 0; i < node.children.size(); ++i)
            parts.push_back(&node.children[i]);
        const std::map<const SyntaxNode*, double> steps = widen(parts);
        const KnownValues before = m_known;
        reach.loopDepth = std::max(reach.loopDepth, ++m_loopDepth);
        if (const SyntaxNode* condition = node.condition(); condition && !isDo) {
            evaluate(*condition);
            assume(*condition, true);
        }
        for (const auto& [variable, step] : steps)
            if (Interval& range = m_known.variables[variable].range;
                range.isBounded() && range.low == before.variables.at(variable).range.low)
                range.high -= std::fmod(range.high - range.low, step);
        if (node.kind == "SwitchStmt")
            m_switches.push_back(m_known);
        evaluate(isDo ? node.children.front() : node.children.back());
        if (node.kind == "SwitchStmt")
            m_switches.pop_back();
        if (isFor || isDo)
            evaluate(node.children[isFor ? 3 : 1]);
        --m_loopDepth;
        m_known = before;
    }

    Estimate call(const SyntaxNode& node) {
        std::vector<Estimate> arguments;
        for (std::size_t i = 1; i < node.children.size(); ++i)
            arguments.push_back(evaluate(node.children[i]));
        const SyntaxNode* callee = m_program.calleeOf(node);
        if (!callee)
            return callBuiltIn(node, arguments);
        const std::vector<const SyntaxNode*> parameters = parametersOf(*callee);
        KnownValues caller = std::exchange(m_known, {});
        const std::optional<Estimate> callersResult = std::exchange(m_result, {});
        for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i)
            m_known.variables[parameters[i]] = arguments[i];
        evaluate(*bodyOf(*callee));
        m_known = std::move(caller);
        return std::exchange(m_result, callersResult).value_or(Estimate{});
    }

    Interval workItemValue(const std::string& name, std::size_t dimension) const {
        const auto global = static_cast<double>(m_launch.global[dimension]);
        const auto local = static_cast<double>(m_launch.local[dimension]);
        const std::map<std::string_view, Interval> values{
            {"get_global_id", {0, global - 1}},        {"get_local_id", {0, local - 1}},
            {"get_group_id", {0, global / local - 1}}, {"get_global_size", Interval::of(global)},
            {"get_local_size", Interval::of(local)},   {"get_num_groups", Interval::of(global / local)},
            {"get_global_offset", Interval::of(0)}};
        return values.contains(name) ? values.at(name) : Interval{};
    }

    Estimate callBuiltIn(const SyntaxNode& node, const std::vector<Estimate>& arguments) {
        const std::string name = m_program.builtInOf(node);
        const std::size_t count = arguments.size();
        if (name.starts_with("get_")) {
            const Interval dimension = count == 1 && !arguments[0].memory ? arguments[0].range : Interval{};
            const bool isKnown = dimension.isOneValue() && dimension.low >= 0 && dimension.low < 3;
            return {isKnown ? workItemValue(name, static_cast<std::size_t>(dimension.low)) : Interval{}};
        }
        if ((name == "min" || name == "max" || name == "mul24") && count == 2)
            return estimateOf(name == "mul24" ? "*" : name, arguments[0], arguments[1]);
        if (name == "clamp" && count == 3)
            return estimateOf("min", estimateOf("max", arguments[0], arguments[1]), arguments[2]);
        if (name == "mad24" && count == 3)
            return estimateOf("+", estimateOf("*", arguments[0], arguments[1]), arguments[2]);
        if ((name.starts_with("vload") || name.starts_with("vstore")) && count >= 2) {
            const std::size_t digits = std::min(name.find_first_of("123468"), name.size());
            const auto lanes = static_cast<double>(std::max(1L, std::strtol(name.c_str() + digits, nullptr, 10)));
            const bool isPadded = lanes == 3 && name.find("a_half") != name.npos;
            const double bytes = (isPadded ? 4 : lanes) * bytesOf(m_program.types.targetOf(node.children.back()));
            access(advanced(arguments.back(), "+", arguments[count - 2], bytes), bytes,
                   name.starts_with("vload") ? Use::Read : Use::Write);
            return {};
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (name.starts_with("atom") && arguments[i].memory)
                access(arguments[i], bytesOf(m_program.types.targetOf(node.children[i + 1])), Use::Atomic);
            else if (name.starts_with("write_image") || name.starts_with("read_image"))
                access(arguments[i], 0, name.starts_with("read") ? Use::Read : Use::Write);
            else
                lose(arguments[i]);
        }
        return {};
    }

    Estimate addressOf(const SyntaxNode& lvalue) {
        if (const SyntaxNode* variable = m_program.variableOf(lvalue); m_known.variables.contains(variable)) {
            lose(m_known.variables[variable]);
            m_aliased.insert(variable);
        }
        double bytes = 0;
        return placeOf(lvalue, bytes);
    }

    Estimate binary(const SyntaxNode& node) {
        const SyntaxNode &left = node.children.front(), &right = node.children.back();
        if (node.operation == "&&" || node.operation == "||") {
            choose(left, node.operation == "&&" ? &right : nullptr, node.operation == "||" ? &right : nullptr);
            return {{0, 1}};
        }
        const Estimate a = evaluate(left), b = evaluate(right);
        if (node.operation == ",")
            return b;
        if (!m_program.types.of(node).isPointer())
            return a.memory || b.memory ? Estimate{} : estimateOf(node.operation, a, b);
        const double bytes = bytesOf(m_program.types.targetOf(node));
        return m_program.types.of(left).isPointer() ? advanced(a, node.operation, b, bytes)
                                                    : advanced(b, "+", a, bytes);
    }

    bool isInteger(const SyntaxNode& node) const {
        const std::optional<ElementType> type = m_program.types.of(node).value();
        return type && type->lanes == 1 && !isFloating(type->scalar);
    }

    Estimate evaluate(const SyntaxNode& node) {
        // Calls are followed into their functions, which can take exponential time.
        constexpr std::size_t mostNodes = 200'000;
        m_hasGivenUp = m_hasGivenUp || ++m_nodes > mostNodes || node.kind == "GotoStmt" || node.kind == "StmtExpr" ||
                       node.kind == "BlockExpr";
        if (m_hasGivenUp)
            return {};
        Estimate value = evaluateByKind(node);
        if (node.type.empty() || m_program.types.of(node).isPointer() || m_program.types.of(node).isImage())
            return value;
        lose(value);
        if (!isInteger(node))
            return {};
        const ScalarKind kind = m_program.types.of(node).element->scalar;
        if (kind == ScalarKind::UChar && (value.range.low < 0 || value.range.high > 255))
            value.range = {0, 255};
        if ((kind == ScalarKind::UShort || kind == ScalarKind::UInt || kind == ScalarKind::ULong) &&
            value.range.low == -Interval::endless && value.range.high == Interval::endless)
            value.range.low = 0;
        return {value.range, nullptr, value.changesInLoop};
    }

    Estimate evaluateByKind(const SyntaxNode& node) {
        const std::string &kind = node.kind, &operation = node.operation;
        if (kind == "IntegerLiteral") {
            const std::string text = m_program.textOf(node); // a name, if it comes from one of the device's macros
            return {text.empty() || isIdentifier(text)
                        ? Interval{}
                        : applyOperator("+", Interval::of(static_cast<double>(std::strtoull(text.c_str(), nullptr, 0))),
                                        Interval::of(0))};
        }
        if (assignedBy(node))
            return assign(node);
        if (operation == "LValueToRValue")
            return load(node.children.front());
        if (operation == "ArrayToPointerDecay" || (kind == "UnaryOperator" && operation == "&"))
            return addressOf(node.children.front());
        if (kind == "ParenExpr" || kind.ends_with("CastExpr"))
            return evaluate(node.children.front());
        if (kind == "UnaryOperator" && (operation == "-" || operation == "+"))
            return estimateOf(operation, {Interval::of(0)}, evaluate(node.children.front()));
        if (kind == "BinaryOperator")
            return binary(node);
        if (kind == "CallExpr")
            return call(node);
        if (kind == "IfStmt" || kind == "ConditionalOperator")
            return choose(node.children[0], &node.children[1], node.children.size() > 2 ? &node.children[2] : nullptr);
        if (kind != "UnaryExprOrTypeTraitExpr")
            followStatement(node);
        return {};
    }

    /// Also for expressions whose value is not followed.
    void followStatement(const SyntaxNode& node) {
        const std::string& kind = node.kind;
        if (node.isLoop() || kind == "SwitchStmt")
            return repeat(node);
        if (kind == "VarDecl") {
            const Estimate value = initializerOf(node) ? evaluate(*initializerOf(node)) : Estimate{};
            m_known.variables[&node] = value;
            return;
        }
        if (kind == "CaseStmt" || kind == "DefaultStmt")
            m_known = m_switches.back();
        for (const SyntaxNode& child : node.children) {
            const Estimate value = evaluate(child);
            if (kind == "ReturnStmt")
                m_result = m_result ? merged(*m_result, value) : value;
            else if (!kind.ends_with("Stmt"))
                lose(value);
        }
        if (kind == "ReturnStmt" || kind == "BreakStmt" || kind == "ContinueStmt")
            m_known.isReached = false;
    }

    const ProgramIndex& m_program;
    const TrialLaunch& m_launch;
    KnownValues m_known;
    std::vector<KnownValues> m_switches;   ///< what is known at the start of each open switch
    std::set<const SyntaxNode*> m_aliased; ///< variables whose address is taken
    std::optional<Estimate> m_result;      ///< what the current function returns
    std::size_t m_loopDepth = 0;
    std::size_t m_nodes = 0;
    bool m_hasGivenUp = false;
};

} // namespace

LaunchReach reachOfLaunch(const ProgramIndex& program, const TrialLaunch& launch) {
    return ReachFinder(program, launch).reach;
}

} // namespace clwb::instrumenting
