#include "core/replay/breakpoints.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/expr/evaluator.h"
#include "core/replay/frames.h"

namespace clwb::replaying {
namespace {

using ExpressionKind = Expression::Kind;

Expression literalOf(const Number& value) {
    return {.value = value};
}

std::string variableNameOf(const std::string& path) {
    return path.substr(0, path.find_first_of(".[-"));
}

/// "m[][]" with the literals 1 and 2 gives "m[1][2]".
std::string pathOf(const Expression& index) {
    std::string path = index.text;
    for (const Expression& operand : index.operands)
        path.insert(path.find("[]") + 1, operand.value.text());
    return path;
}

/// Evaluates a condition at one moment. It puts literals in the place of the variables, and leaves the rest to Scope.
class ConditionEvaluator {
public:
    ConditionEvaluator(const RecordedGroup& group, Moment moment) : m_group(group), m_moment(moment) {}

    /// Nothing if it needs a variable that has no value, or that is not in scope yet.
    std::optional<Number> evaluate(const Expression& expression) const {
        if (expression.kind == ExpressionKind::Name)
            return isInScope(expression.text) ? valueAt(expression.text) : builtInConstant(expression.text);
        Expression bound{
            .kind = expression.kind, .text = expression.text, .value = expression.value, .type = expression.type};
        for (const Expression& operand : expression.operands) {
            const std::optional<Number> value = evaluate(operand);
            if (!value)
                return std::nullopt;
            const bool isTrue = value->real() != 0;
            if (expression.kind == ExpressionKind::Conditional)
                return evaluate(expression.operands[isTrue ? 1 : 2]);
            if (expression.kind == ExpressionKind::Binary && expression.text == (isTrue ? "||" : "&&"))
                return isTrue;
            bound.operands.push_back(literalOf(*value));
        }
        if (bound.kind == ExpressionKind::Index) {
            if (!isInScope(bound.text))
                return std::nullopt;
            return valueAt(pathOf(bound));
        }
        if (bound.kind == ExpressionKind::Call && bound.text.starts_with("get_"))
            return workItemFunction(bound);
        return Scope().evaluate(bound);
    }

private:
    bool isInScope(const std::string& path) const {
        const Site& site = m_group.index(m_moment.item).siteOf(stepIndexOf(m_moment));
        const std::string name = variableNameOf(path);
        return std::ranges::any_of(variablesInScope(m_group.kernel(), site), [&](const OutlineVariable* variable) {
            return m_group.kernel().objects[variable->object].name == name;
        });
    }

    std::optional<Number> valueAt(const std::string& path) const {
        const std::optional<ShownValue> value = showPath(m_group, m_moment, path, 0);
        if (!value)
            throw ExpressionError(formatted("there is no {}", inQuotes(path)));
        if (value->kind != ValueType::Kind::Number || !value->parts.empty())
            throw ExpressionError(
                formatted("{} has the type {}, and a condition can use only scalars, such as v.x or t[3]",
                          inQuotes(path), value->type));
        return value->number;
    }

    Number workItemFunction(const Expression& call) const {
        const Recording& recording = m_group.recording();
        const std::uint64_t localIndex = recording.items[m_moment.item].localIndex;
        Triple group{};
        for (std::size_t d = 0; d < group.size(); ++d)
            group[d] = (recording.groupStart[d] - recording.launch.offset[d]) /
                       std::max<std::uint64_t>(1, recording.launch.local[d]);
        const std::map<std::string, Triple> functions{{"get_global_id", m_group.globalIdAt(localIndex)},
                                                      {"get_local_id", m_group.localIdAt(localIndex)},
                                                      {"get_group_id", group},
                                                      {"get_global_size", recording.launch.global},
                                                      {"get_local_size", recording.groupSize}};
        const auto found = functions.find(call.text);
        if (found == functions.end()) {
            std::vector<std::string> names;
            for (const auto& function : functions)
                names.push_back(function.first);
            throw ExpressionError(
                formatted("there is no function {} here: {}", inQuotes(call.text), choiceHint(call.text, names)));
        }
        const std::optional<Int128> dimension = call.operands[0].value.whole();
        if (call.operands.size() != 1 || !dimension || *dimension < 0 || *dimension > 2)
            throw ExpressionError(formatted("{} takes one argument: 0, 1 or 2", call.text));
        return found->second[static_cast<std::size_t>(*dimension)];
    }

    const RecordedGroup& m_group;
    Moment m_moment;
};

/// Refuses a name that no step on the breakpoint's line has in scope.
void checkConditionNames(const Expression& condition, const std::vector<std::string>& known, int line) {
    std::set<std::string> paths = condition.names(ExpressionKind::Name);
    paths.merge(condition.names(ExpressionKind::Index));
    for (const std::string& path : paths) {
        const std::string name = variableNameOf(path);
        if (std::ranges::count(known, name) == 0 && !builtInConstant(path))
            throw ExpressionError(formatted("there is no variable {} at line {}{}", inQuotes(name), line,
                                            known.empty() ? "" : ": " + choiceHint(name, known)));
    }
}

/// For each site, the conditions of its breakpoints.
std::vector<std::vector<Expression>> conditionsOfSites(const InstrumentedKernel& kernel,
                                                       const std::vector<Breakpoint>& breakpoints) {
    std::vector<std::vector<Expression>> conditions(kernel.sites.size());
    for (const Breakpoint& breakpoint : breakpoints) {
        std::optional<Expression> condition;
        std::vector<std::string> known;
        for (std::size_t i = 0; i < kernel.sites.size(); ++i) {
            const Site& site = kernel.sites[i];
            if (!isStepSite(site) || !isOnLine(site, breakpoint.place))
                continue;
            if (!condition)
                condition = trimmed(breakpoint.condition).empty() ? literalOf(1)
                                                                  : Expression::parseWithPaths(breakpoint.condition);
            conditions[i].push_back(*condition);
            for (const OutlineVariable* variable : variablesInScope(kernel, site))
                if (const std::string& name = kernel.objects[variable->object].name;
                    std::ranges::count(known, name) == 0)
                    known.push_back(name);
        }
        if (condition)
            checkConditionNames(*condition, known, breakpoint.place.line);
    }
    return conditions;
}

} // namespace

std::optional<Moment> findStop(const RecordedGroup& group, Moment from, const std::vector<Breakpoint>& breakpoints,
                               bool forward) {
    const std::vector<std::vector<Expression>> conditions = conditionsOfSites(group.kernel(), breakpoints);
    const ItemIndex& index = group.index(from.item);
    Moment moment = from;
    while (forward ? ++moment.step < index.stepCount() : moment.step-- > 0) {
        for (const Expression& condition : conditions[index.eventOf(stepIndexOf(moment)).site()]) {
            const std::optional<Number> value = ConditionEvaluator(group, moment).evaluate(condition);
            if (value && value->real() != 0)
                return moment;
        }
    }
    return std::nullopt;
}

} // namespace clwb::replaying
