#include "core/authoring/regions.h"

#include "core/authoring/edits.h"
#include "core/authoring/narrow_launch.h"
#include "core/base/format.h"
#include "core/plan/binding.h"

#include <algorithm>

namespace clwb {
namespace {

BufferSpec& specOf(Experiment& experiment, const std::string& name) {
    return *std::ranges::find(experiment.buffers, name, &BufferSpec::name);
}

SubBufferSpec& regionSpecOf(Experiment& experiment, const std::string& name) {
    return std::get<SubBufferSpec>(specOf(experiment, name).memory);
}

bool mentions(const Expr& text, const std::string& name) {
    return replaceNames(text, [&](const std::string& word) { return word == name ? "" : word; }) != text;
}

/// Whether `text` is the name of a param that holds a plain number and may be changed for a region's sake.
bool isRegionParam(const Experiment& experiment, const Expr& text) {
    const Expr* value = findNamed(experiment.params, text);
    return value && Number::fromText(*value) &&
           std::ranges::none_of(experiment.params, [&](const auto& other) { return mentions(other.second, text); }) &&
           std::ranges::none_of(experiment.buffers, [&](const BufferSpec& buffer) {
               return buffer.parent().empty() && mentions(buffer.count(), text);
           });
}

/// Whether `i` is used only to index the buffers that get a region, and they only by it.
bool isElementwise(const Expression& expression, const std::map<std::string, std::string>& regionOf) {
    if (expression.kind == Expression::Kind::Index && regionOf.contains(expression.text))
        return expression.operands[0].kind == Expression::Kind::Name && expression.operands[0].text == "i";
    if (expression.kind == Expression::Kind::Name)
        return expression.text != "i";
    return std::ranges::all_of(expression.operands,
                               [&](const Expression& operand) { return isElementwise(operand, regionOf); });
}

class Restriction {
public:
    Restriction(const Experiment& experiment, const std::string& region, const Target& target)
        : m_experiment(experiment), m_plan(makePlan(experiment, target)),
          m_region(m_plan.buffers[m_plan.requireBuffer(region, {})]), m_parent(m_plan.buffers[m_region.root]) {}

    std::string apply(const std::vector<KernelSignature>& kernels) {
        for (std::size_t i = 0; i < m_plan.steps.size(); ++i)
            if (m_plan.steps[i].launch())
                restrict(*m_experiment.steps[m_plan.steps[i].authored].as<LaunchStep>(), m_plan.steps[i],
                         bindArguments(m_plan, m_plan.steps[i], kernels));
        if (m_regionOf.empty())
            refuse({}, formatted("no launch uses {}: give it to a kernel in the steps first", m_parent.name));
        for (const auto& [root, region] : m_regionOf)
            moveExpectation(m_plan.buffers[*m_plan.findBuffer(root)], region);
        if (m_regionOf[m_parent.name] != m_region.name && !m_region.expect.values)
            removeBuffer(m_experiment, m_region.name); // the launch's earlier region has moved to its place
        return m_regionOf[m_parent.name];
    }

    const Experiment& experiment() const { return m_experiment; }

private:
    /// The regions share two params, so that dragging one of them later moves them all.
    std::string param(const Expr& inUse, const char* stem, std::uint64_t value) {
        const bool reuse = isRegionParam(m_experiment, inUse);
        const std::string name = reuse ? inUse : unusedName(m_experiment, stem);
        if (!reuse)
            m_experiment.params.emplace_back(name, "");
        m_experiment.set(name, std::to_string(value));
        return name;
    }

    std::string regionFor(const PlannedBuffer& bound) {
        const std::string& root = m_plan.buffers[bound.root].name;
        if (!m_regionOf.contains(root)) {
            m_regionOf[root] = bound.origin == PlannedBuffer::Origin::SubBuffer ? bound.name
                               : root == m_parent.name                          ? m_region.name
                                                                                : addRegion(m_experiment, root, {});
            SubBufferSpec& spec = regionSpecOf(m_experiment, m_regionOf[root]);
            spec.firstElement = m_first;
            spec.extent.count = m_count;
        }
        return m_regionOf[root];
    }

    void restrict(LaunchStep& launch, const PlannedStep& planned, const std::vector<BoundArgument>& arguments) {
        const auto anchor = std::ranges::find_if(arguments, [&](const BoundArgument& argument) {
            return argument.buffer && m_plan.buffers[*argument.buffer].root == m_region.root;
        });
        if (anchor == arguments.end())
            return;
        const PlannedBuffer& old = m_plan.buffers[*anchor->buffer];
        if (planned.spec.depth > 0)
            refuse({}, "a launch within a loop cannot be narrowed: give it the regions and its sizes in the steps");
        if (m_first.empty()) {
            const SubBufferSpec* spec =
                old.origin == PlannedBuffer::Origin::SubBuffer ? &regionSpecOf(m_experiment, old.name) : nullptr;
            const Expr firstInUse = spec ? spec->firstElement : "", countInUse = spec ? spec->extent.count : "";
            m_first = param(firstInUse, "FIRST", m_region.firstElement);
            m_count = param(countInUse == firstInUse ? "" : countInUse, "COUNT", m_region.count);
        }
        narrowLaunch(launch, m_plan, planned, arguments, old, {m_count, m_region.count},
                     [this](const PlannedBuffer& bound) { return regionFor(bound); });
    }

    /// Outside the region nothing is expected, and the engine reports any change there.
    void moveExpectation(const PlannedBuffer& root, const std::string& region) {
        BufferSpec& from = specOf(m_experiment, root.name);
        if (from.expect.kind == Values::Kind::None)
            return;
        if (from.expect.kind == Values::Kind::File)
            refuse({}, formatted("the expectation of {} is a file, which covers the whole buffer: remove it first",
                                 root.name));
        Values expect = std::exchange(from.expect, {});
        const unsigned lanes = root.type.lanes;
        if (expect.kind == Values::Kind::List) {
            const auto first = expect.list.begin() + static_cast<std::ptrdiff_t>(m_region.firstElement * lanes);
            expect.list = std::vector(first, first + static_cast<std::ptrdiff_t>(m_region.count * lanes));
        } else {
            const bool elementwise = isElementwise(root.expect.values.expression, m_regionOf) &&
                                     std::ranges::all_of(root.expect.values.inputs, [&](std::size_t input) {
                                         return m_plan.buffers[input].type.lanes == lanes;
                                     });
            const std::string index =
                lanes == 1 ? formatted("({} + i)", m_first) : formatted("({} * {} + i)", m_first, lanes);
            expect.expression = replaceNames(expect.expression, [&](const std::string& name) {
                if (elementwise)
                    return m_regionOf.contains(name) ? m_regionOf[name] : name;
                return name == "i" ? index : name;
            });
        }
        BufferSpec& to = specOf(m_experiment, region);
        to.expect = std::move(expect);
        to.tolerance = std::exchange(from.tolerance, {});
    }

    Experiment m_experiment;
    const Plan m_plan;
    const PlannedBuffer& m_region;
    const PlannedBuffer& m_parent;
    std::string m_first;
    std::string m_count;
    std::map<std::string, std::string> m_regionOf;
};

} // namespace

ElementRange snapStart(ElementRange range, std::uint64_t step, std::uint64_t total) {
    const std::uint64_t count = std::clamp<std::uint64_t>(range.count, 1, total);
    const std::uint64_t lastStart = (total - count) / step * step;
    return {std::min((std::min(range.first, total) + step / 2) / step * step, lastStart), count};
}

ElementRange snapBothEnds(ElementRange range, std::uint64_t step, std::uint64_t total) {
    const std::uint64_t first = snapStart({range.first, 1}, step, total).first;
    const std::uint64_t wanted = std::min(range.end(), total), nearest = (wanted + step / 2) / step * step;
    const bool endIsNearer = nearest > total || total - wanted < std::max(nearest, wanted) - std::min(nearest, wanted);
    const std::uint64_t end = std::clamp(endIsNearer ? total : nearest, std::min(first + step, total), total);
    return {first, end - first};
}

std::string addRegion(Experiment& experiment, const std::string& parent, ElementRange range) {
    const std::string name = unusedName(experiment, parent + "_part");
    experiment.buffers.push_back(
        {name, SubBufferSpec{parent, std::to_string(range.first), {std::to_string(range.count)}}});
    return name;
}

void moveRegion(Experiment& experiment, const std::string& name, ElementRange range, const Target& target) {
    const Plan plan = planLayout(experiment, target);
    const PlannedBuffer& old = plan.buffers[plan.requireBuffer(name, {})];
    SubBufferSpec& spec = regionSpecOf(experiment, name);
    const bool sharesOneParam = spec.firstElement == spec.extent.count;
    const auto assign = [&](Expr& text, std::uint64_t was, std::uint64_t value) {
        if (value != was)
            (isRegionParam(experiment, text) && !sharesOneParam ? *findNamed(experiment.params, text) : text) =
                std::to_string(value);
    };
    assign(spec.firstElement, old.firstElement, range.first);
    assign(spec.extent.count, old.count, range.count);
}

std::string runOnRegionOnly(Experiment& experiment, const std::string& region,
                            const std::vector<KernelSignature>& kernels, const Target& target) {
    Restriction restriction(experiment, region, target);
    std::string name = restriction.apply(kernels);
    experiment = restriction.experiment();
    return name;
}

bool isRestriction(const Experiment& experiment, const std::string& region) {
    const BufferSpec* buffer = experiment.findBuffer(region);
    const SubBufferSpec* spec = buffer ? buffer->as<SubBufferSpec>() : nullptr;
    return spec && experiment.findBuffer(spec->parent) && spec->firstElement != spec->extent.count &&
           isRegionParam(experiment, spec->firstElement) && isRegionParam(experiment, spec->extent.count);
}

void runOnWholeBuffers(Experiment& experiment, const std::string& region) {
    const SubBufferSpec model = regionSpecOf(experiment, region);
    const Expr total = specOf(experiment, model.parent).count();
    for (const BufferSpec& old : std::vector(experiment.buffers)) {
        if (!experiment.parentOf(old) || old.as<SubBufferSpec>()->firstElement != model.firstElement ||
            old.count() != model.extent.count)
            continue;
        const BufferSpec part = specOf(experiment, old.name);
        if (BufferSpec& whole = specOf(experiment, part.parent()); whole.expect.kind == Values::Kind::None) {
            whole.expect = part.expect;
            whole.tolerance = part.tolerance;
        }
        removeBuffer(experiment, part.name);
        replaceEverywhere(experiment, part.name, part.parent());
    }
    std::erase_if(experiment.params, [&](const auto& param) {
        return param.first == model.firstElement || param.first == model.extent.count;
    });
    replaceEverywhere(experiment, model.firstElement, "0");
    replaceEverywhere(experiment, model.extent.count,
                      std::ranges::all_of(total, isIdentifierCharacter) ? total : "(" + total + ")");
}

} // namespace clwb
