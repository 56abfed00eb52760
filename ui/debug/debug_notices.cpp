#include "ui/debug/debug_notices.h"

#include "core/replay/wording.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QPushButton>

namespace clwb::ui {
namespace {

QPushButton* makeOffer(QAction* command) {
    auto* button = new QPushButton(command->icon(), QString(command->text()).remove('&'));
    button->setObjectName(command->objectName());
    button->setToolTip(command->toolTip());
    QObject::connect(button, &QPushButton::clicked, command, &QAction::trigger);
    QObject::connect(command, &QAction::enabledChanged, button, &QWidget::setEnabled);
    button->setEnabled(command->isEnabled());
    return button;
}

} // namespace

DebugNotices::DebugNotices(DebugController& debugger, const DebugCommands& commands)
    : m_debugger(debugger), m_stop(new QPushButton(icon("stop-fill", &Colors::bad), tr("Stop"))),
      m_again(makeOffer(commands.named("recordAgain"))),
      m_onlyThisItem(makeOffer(commands.named("recordOnlyThisItem"))),
      m_anotherPart(makeOffer(commands.named("recordAnotherPart"))) {
    m_state->setObjectName("debugState");
    m_writer->setObjectName("debugWriter");
    m_comparison->setObjectName("debugComparison");
    m_stop->setObjectName("stopRecording");
    m_progress->setAccessibleName(tr("Progress"));
    m_progress->setTextVisible(false);
    m_progress->setFixedSize(140, 6);
    m_buttons->setLayout(makeRow({m_stop, m_progress, m_again, m_onlyThisItem, m_anotherPart, nullptr}));
    QVBoxLayout* column = makeColumn(this, false);
    column->setSpacing(4);
    for (QWidget* part : std::initializer_list<QWidget*>{m_writer, m_comparison, m_state, m_buttons})
        column->addWidget(part);
    connect(m_stop, &QPushButton::clicked, &debugger, &DebugController::cancelRecording);
    connect(&debugger, &DebugController::stateChanged, this, &DebugNotices::refresh);
    refresh();
}

void DebugNotices::refresh() {
    const bool isRecording = m_debugger.isRecording(), hasFailed = !m_debugger.failure().empty();
    const bool needsRecording = !isRecording && (hasFailed || m_debugger.isStale());
    const Recording* recording =
        m_debugger.replay() && !isRecording && !needsRecording ? &m_debugger.replay()->recording() : nullptr;
    const std::string extent = recording ? extentText(*recording, m_debugger.moment().item) : "";

    if (isRecording)
        showText(m_state, tr("Recording: %1…").arg(qt(m_debugger.progress().stage)), LabelRole::Hint);
    else if (hasFailed)
        showText(m_state, qt(m_debugger.failure()), LabelRole::Error);
    else if (m_debugger.isStale())
        showText(m_state, tr("This recording is stale: the source, the experiment or the device has changed since."),
                 LabelRole::Warning);
    else
        showText(m_state, qt(extent), LabelRole::Warning);
    // If no kernel wrote the value, that sentence is the whole answer.
    showText(m_writer, isRecording || needsRecording ? QString() : qt(m_debugger.lastWriter()),
             recording ? LabelRole::Hint : LabelRole::Warning);
    const bool differs = recording && recording->comparison && recording->comparison->different > 0;
    showText(m_comparison, recording ? qt(comparisonText(*recording, m_debugger.lackedPlainRun())) : QString(),
             differs ? LabelRole::Error : LabelRole::Hint);

    constexpr int steps = 1000;
    const std::optional<double> fraction = m_debugger.progress().fraction;
    m_progress->setRange(0, fraction ? steps : 0);
    m_progress->setValue(static_cast<int>(fraction.value_or(0) * steps));
    m_progress->setVisible(isRecording);
    m_stop->setVisible(isRecording);
    m_again->setVisible(needsRecording);
    m_onlyThisItem->setVisible(!extent.empty() && recording->items.size() > 1);
    m_anotherPart->setVisible(!extent.empty());
    m_buttons->setVisible(isRecording || needsRecording || !extent.empty());
}

} // namespace clwb::ui
