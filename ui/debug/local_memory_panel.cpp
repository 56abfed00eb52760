#include "ui/debug/local_memory_panel.h"

#include "core/replay/wording.h"
#include "ui/model/strings.h"

namespace clwb::ui {

LocalMemoryPanel::LocalMemoryPanel(DebugController& debugger)
    : m_debugger(debugger), m_grid(new GridView("localGrid", tr("The local array"))) {
    m_chooser->setObjectName("localArray");
    m_chooser->setAccessibleName(tr("Local array"));
    m_chooser->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_title->setObjectName("localTitle");
    QHBoxLayout* top = makeRow({m_chooser, m_title});
    top->setStretch(1, 1);
    top->setContentsMargins(8, 4, 8, 4);
    QVBoxLayout* column = makeColumn(this, false);
    column->addLayout(top);
    column->addWidget(m_grid, 1);
    const auto update = whenVisible(this, [this] { refresh(); });
    connect(&debugger, &DebugController::moved, this, update);
    connect(m_chooser, &QComboBox::textActivated, this, [this](const QString& name) {
        m_chosenName = name;
        refresh();
    });
    connect(m_grid, &GridView::chosen, this, [this](std::size_t cell) {
        if (const std::optional<Moment> write = m_grid->grid().cells[cell].moment)
            m_debugger.jumpTo(*write);
    });
    update();
}

void LocalMemoryPanel::refresh() {
    m_chooser->clear();
    if (m_debugger.hasStep())
        for (const ShownFrame& frame : m_debugger.stack())
            for (const std::uint32_t object : frame.localObjects)
                if (m_chooser->findData(object) < 0)
                    m_chooser->addItem(qt(m_debugger.replay()->kernel().objects[object].name), object);
    m_chooser->setVisible(m_chooser->count() > 0);
    if (m_chooser->count() == 0) {
        m_title->setText(tr("No local memory is in scope at this step."));
        return m_grid->setContents({});
    }
    m_chooser->setCurrentIndex(std::max(0, m_chooser->findText(m_chosenName)));
    const std::uint32_t object = m_chooser->currentData().toUInt();
    GridModel::Contents contents{.grid = m_debugger.replay()->localMemoryAt(m_debugger.moment(), object)};
    const InstrumentedKernel& kernel = m_debugger.replay()->kernel();
    const ValueType& type = kernel.outline.types[kernel.objects[object].type];
    const ValueType& row = kernel.outline.types[type.inner];
    const bool hasOwnRows = type.kind == ValueType::Kind::Array && row.kind == ValueType::Kind::Array &&
                            row.length == contents.grid.columns;
    contents.rows = {0, hasOwnRows ? 1 : contents.grid.columns};
    for (const ShownAccess& access : m_debugger.step().accesses)
        if (access.object == object && !access.isRefused)
            contents.marked.insert(static_cast<std::size_t>(access.index));
    contents.tipOf = [this](const ValueGrid::Cell& cell) {
        QString tip = qt(cell.value.path + " = " + cell.value.text);
        if (const Replay* shown = m_debugger.replay(); shown && cell.moment)
            tip += tr(", written by work-item %1")
                       .arg(qt(itemText(shown->globalIdOf(cell.moment->item), shown->recording().launch.dimensions)));
        return tip;
    };
    m_title->setText(
        (qt(contents.grid.title) == m_chooser->currentText() ? QString() : qt(contents.grid.title) + ". ") +
        tr("As the last barrier left it, with this item's writes since. Click a value to go to its write."));
    m_grid->setContents(std::move(contents));
}

} // namespace clwb::ui
