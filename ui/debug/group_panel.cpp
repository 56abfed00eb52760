#include "ui/debug/group_panel.h"

#include "core/replay/wording.h"
#include "ui/model/strings.h"

namespace clwb::ui {

GroupPanel::GroupPanel(DebugController& debugger)
    : m_debugger(debugger), m_grid(new GridView("groupGrid", tr("The variable across the work-group"))) {
    m_title->setObjectName("groupTitle");
    m_title->setContentsMargins(8, 4, 8, 4);
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(m_title);
    column->addWidget(m_grid, 1);
    const auto update = whenVisible(this, [this] { refresh(); });
    connect(&debugger, &DebugController::moved, this, update);
    connect(&debugger, &DebugController::variableSelected, this, update);
    connect(m_grid, &GridView::chosen, this, [this](std::size_t cell) {
        if (const std::optional<Triple> id = parseItem(m_grid->grid().cells[cell].value.name);
            id && m_debugger.canStep())
            m_debugger.switchToItemWithId(*id);
    });
    update();
}

void GroupPanel::refresh() {
    const std::string path = m_debugger.variable();
    if (path.empty()) {
        m_title->setText(
            tr("The variable that is selected under Debug appears here for every item of the work-group."));
        return m_grid->setContents({});
    }
    const Replay& replay = *m_debugger.replay();
    const Recording& recording = replay.recording();
    GridModel::Contents contents{.grid = replay.acrossGroup(m_debugger.moment(), path, m_debugger.frame()),
                                 .marked = {recording.items[m_debugger.moment().item].localIndex}};
    // The headers give global ids: x and y of a 2-D group, or two numbers that add up to the id in a 1-D group.
    const Triple& first = recording.groupStart;
    if (recording.launch.dimensions == 1) {
        contents.rows = {first[0], contents.grid.columns};
    } else if (contents.grid.columns == recording.groupSize[0] && recording.groupSize[2] == 1) {
        contents.columns = {first[0]};
        contents.rows = {first[1]};
    } else {
        contents.rows = {0, contents.grid.columns};
    }
    contents.tipOf = [path](const ValueGrid::Cell& cell) {
        const QString name = qt(cell.value.name);
        return cell.wentAnotherWay ? tr("Work-item %1 went another way").arg(name)
                                   : tr("Work-item %1: %2 = %3").arg(name, qt(path), qt(cell.value.text));
    };
    const bool someLeft = std::ranges::any_of(contents.grid.cells, &ValueGrid::Cell::wentAnotherWay);
    if (recording.items.size() < contents.grid.cells.size())
        m_title->setText(tr("“%1” in the one work-item that was recorded. A click on another records the whole group.")
                             .arg(qt(path)));
    else
        m_title->setText(
            tr("“%1” in each work-item of the group, at this point. Click one to switch to it.").arg(qt(path)) +
            (someLeft ? tr(" Those marked – went another way.") : QString()));
    m_grid->setContents(std::move(contents));
}

} // namespace clwb::ui
