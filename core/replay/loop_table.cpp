#include "core/replay/loop_table.h"

#include "core/replay/frames.h"
#include "core/replay/step_display.h"

namespace clwb::replaying {
namespace {

constexpr std::size_t mostRows = 200, mostColumns = 24;

/// Whether the pass is only the condition that ended the loop.
bool isFailedCondition(const ItemIndex& index, const LoopPass& pass) {
    const Index end = index.endEffect(pass.lastStep);
    if (pass.next != noIndex || !index.siteOf(pass.firstStep).isLoopCondition ||
        end == index.firstEffect(pass.lastStep))
        return false;
    const Effect& last = index.effects()[end - 1];
    const Site& site = index.siteOf(pass.lastStep);
    const bool isStillCondition =
        pass.lastStep == pass.firstStep ||
        (site.kind == SiteKind::Resumption && site.position == index.siteOf(pass.firstStep).position);
    return isStillCondition && last.kind == Effect::Kind::Branch && index.eventOf(last).outcome() == 0;
}

/// Fills in the columns of a table that has its rows.
class ColumnWriter {
public:
    ColumnWriter(const RecordedGroup& group, std::size_t item, const std::vector<const LoopPass*>& passes,
                 LoopTable& table)
        : m_group(group), m_item(item), m_index(group.index(item)), m_passes(passes), m_table(table) {}

    void addVariable(std::uint32_t object) {
        const bool isCounter = std::ranges::any_of(m_passes, [&](const LoopPass* pass) {
            return pass->increment != noIndex && lastSetting(object, pass->increment, pass->lastStep) != noIndex;
        });
        std::vector<std::string> cells;
        for (const LoopPass* pass : m_passes) {
            const Index last = pass->increment == noIndex ? pass->lastStep : pass->increment - 1;
            const Index effect = lastSetting(object, pass->firstStep, last);
            const bool isPart =
                effect != noIndex && m_index.effects()[effect].kind == Effect::Kind::Write && isArray(object);
            if (isPart)
                cells.push_back(showAccess(m_index, effect).text());
            else if (effect != noIndex || isCounter)
                cells.push_back(showVariable(m_group, {m_item, last}, object).text);
            else
                cells.emplace_back();
        }
        add(m_group.kernel().objects[object].name, std::move(cells));
    }

    /// `effects` are those of one site.
    void addAccess(const Site& site, const std::vector<Index>& effects) {
        std::vector<std::string> cells;
        for (const LoopPass* pass : m_passes) {
            const Index effect = lastBefore(effects, m_index.endEffect(pass->lastStep));
            const bool isInPass = effect != noIndex && effect >= m_index.firstEffect(pass->firstStep);
            cells.push_back(isInPass ? showAccess(m_index, effect).text() : "");
        }
        add(site.text, std::move(cells));
    }

private:
    bool isArray(std::uint32_t object) const {
        return typeAt(m_group.kernel(), m_group.kernel().objects[object].type).kind == ValueType::Kind::Array;
    }

    /// The effect that set the object last, if it lies in these steps.
    Index lastSetting(std::uint32_t object, Index firstStep, Index lastStep) const {
        const PrivateMemory& memory = m_group.privateMemory(m_item);
        const Index effect = memory.lastChange(object, m_index.endEffect(lastStep));
        const bool isWithin = effect != noIndex && effect >= m_index.firstEffect(firstStep);
        return isWithin && memory.setsVariable(m_index.effects()[effect]) ? effect : noIndex;
    }

    void add(const std::string& title, std::vector<std::string> cells) {
        if (m_table.columns.size() == mostColumns ||
            std::ranges::all_of(cells, [](const std::string& cell) { return cell.empty(); }))
            return;
        m_table.columns.push_back(title);
        for (std::size_t row = 0; row < cells.size(); ++row)
            m_table.rows[row].cells.push_back(std::move(cells[row]));
    }

    const RecordedGroup& m_group;
    std::size_t m_item;
    const ItemIndex& m_index;
    const std::vector<const LoopPass*>& m_passes;
    LoopTable& m_table;
};

} // namespace

std::optional<LoopTable> tabulateLoop(const RecordedGroup& group, Moment moment) {
    const InstrumentedKernel& kernel = group.kernel();
    const ItemIndex& index = group.index(moment.item);
    const LoopIndex& loops = group.loops(moment.item);
    if (loops.passOfStep[moment.step] == noIndex)
        return std::nullopt;
    const LoopPass* current = &loops.passes[loops.passOfStep[moment.step]];
    const LoopPass* first = current;
    while (first->previous != noIndex)
        first = &loops.passes[first->previous];
    std::vector<const LoopPass*> passes{first};
    while (passes.back()->next != noIndex)
        passes.push_back(&loops.passes[passes.back()->next]);

    const OutlineLoop& loop = kernel.outline.loops[current->loop];
    LoopTable table{.place = {kernel.outline.functions[loop.function].file, loop.line}, .passes = passes.size()};
    // The condition that ends the loop is no pass. It joins the last row, if there is one.
    const LoopPass* const finalPass = passes.back();
    if (isFailedCondition(index, *finalPass) && --table.passes > 0)
        passes.pop_back();
    const std::size_t currentPass =
        std::min(static_cast<std::size_t>(std::ranges::find(passes, current) - passes.begin()), passes.size() - 1);
    const std::size_t rows = std::min(passes.size(), mostRows);
    const std::size_t firstRow = std::min(currentPass - std::min(currentPass, mostRows / 2), passes.size() - rows);
    for (std::size_t i = firstRow; i < firstRow + rows; ++i) {
        const Index last = i + 1 == passes.size() ? finalPass->lastStep : passes[i]->lastStep;
        table.rows.push_back({passes[i]->number, {moment.item, passes[i]->firstStep}, {moment.item, last}, {}});
    }
    table.currentRow = currentPass - firstRow;
    passes.erase(passes.begin(), passes.begin() + static_cast<std::ptrdiff_t>(firstRow));
    passes.resize(rows);

    ColumnWriter writer(group, moment.item, passes, table);
    for (const OutlineVariable& variable : kernel.outline.variables)
        if (variable.function == loop.function && kernel.objects[variable.object].space == AddressSpace::Private)
            writer.addVariable(variable.object);
    for (std::size_t site = 0; site < kernel.sites.size(); ++site)
        if (!isStepSite(kernel.sites[site]) && !loops.occurrences[site].empty())
            writer.addAccess(kernel.sites[site], loops.occurrences[site]);
    return table;
}

} // namespace clwb::replaying
