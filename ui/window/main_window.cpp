#include "ui/window/main_window.h"

#include "ui/capture/capture_page.h"
#include "ui/devices/device_chooser.h"
#include "ui/layout/tab_order.h"
#include "ui/model/examples.h"
#include "ui/model/recovery.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"
#include "ui/window/file_commands.h"
#include "ui/window/menus.h"
#include "ui/window/page_stack.h"
#include "ui/window/workbench_page.h"

#include <QAbstractButton>
#include <QCheckBox>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

namespace clwb::ui {
namespace {

constexpr int settingsFormat = 1;
constexpr const char* deviceKey = "run/device";
constexpr const char* geometryKey = "layout/window";

} // namespace

MainWindow::MainWindow(const RunnerCommand& runner) : m_session(runner) {
    const QSettings settings;
    Theme::instance().prepare(savedTheme());
    setWindowIcon(QIcon(":/resources/clworkbench.svg"));
    setContextMenuPolicy(Qt::NoContextMenu);
    m_session.devices().setPreferred(settings.value(deviceKey).toString().toStdString());
    m_files = new FileCommands(m_session.document(), this, [this](const QString& folder) {
        return static_cast<CapturePage*>(m_pages->showPage("capturePage"))->open(folder);
    });
    m_recovery = new Recovery(m_session.document(), [this](const QString& problem) {
        statusBar()->showMessage(problem);
        statusBar()->setVisible(!problem.isEmpty());
    });
    m_pages = new PageStack(new WorkbenchPage(m_session));
    setCentralWidget(m_pages);
    new Menus(*this, m_session, *m_files, *m_pages);
    addTools();
    addLayoutButtons();
    setAcceptDrops(true);

    Document& document = m_session.document();
    connect(&document, &Document::replaced, m_pages, &PageStack::showWorkbench);
    connect(&document, &Document::stateChanged, this, [this, &document] {
        setWindowTitle(document.name() + (document.isModified() ? " •" : "") + " – clworkbench");
    });
    Theme::instance().apply(savedTheme());
    constexpr QSize usualSize(1440, 860);
    resize(usualSize.boundedTo(screen()->availableSize()));
    if (!restoreGeometry(settings.value(geometryKey).toByteArray()) && size() != usualSize)
        setWindowState(Qt::WindowMaximized); // or else the frame would not fit the screen
    m_pages->workbench().restoreLayout(settings);
    document.open(firstExample);
}

MainWindow::~MainWindow() {
    // Qt would delete the child widgets after the session, which they use until they are deleted.
    hide();
    qDeleteAll(findChildren<QToolBar*>(Qt::FindDirectChildrenOnly));
    qDeleteAll(findChildren<PanelFrame*>(Qt::FindDirectChildrenOnly)); // those of an ended debugging session
    delete m_pages;
}

bool MainWindow::open(const QString& path) {
    return m_files->open(path);
}

bool MainWindow::offerRecovery() {
    for (Recovery::Orphan& orphan : Recovery::findOrphans()) {
        QMessageBox box(QMessageBox::Question, tr("Unsaved work"), {},
                        QMessageBox::Open | QMessageBox::Discard | QMessageBox::Ignore, this);
        box.setTextFormat(Qt::PlainText);
        box.setText(tr("clworkbench ended with unsaved changes to %1, on %2. Restore them?")
                        .arg(orphan.state.name, QLocale().toString(orphan.time, QLocale::ShortFormat)));
        box.button(QMessageBox::Open)->setText(tr("&Restore"));
        box.button(QMessageBox::Discard)->setText(tr("&Discard"));
        box.button(QMessageBox::Ignore)->setText(tr("Ask &later"));
        box.setDefaultButton(QMessageBox::Open);
        box.setEscapeButton(QMessageBox::Ignore);
        const int answer = box.exec();
        if (answer == QMessageBox::Discard)
            Recovery::discard(orphan);
        if (answer == QMessageBox::Open && m_files->mayDiscard()) {
            m_recovery->restore(orphan);
            return true;
        }
    }
    return false;
}

bool MainWindow::focusNextPrevChild(bool forward) {
    return moveFocus(*this, forward);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!m_files->mayDiscard())
        return event->ignore();
    m_recovery->forget();
    QSettings settings;
    settings.setValue("format", settingsFormat);
    settings.setValue(geometryKey, saveGeometry());
    settings.setValue(deviceKey, qt(m_session.devices().preferred()));
    m_pages->workbench().saveLayout(settings);
    for (const PanelFrame* frame : m_pages->workbench().panels().frames())
        if (frame->ownWindow())
            frame->ownWindow()->hide();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event) {
    // The file is opened later: opening may ask a question, and the program that dropped it waits for this call.
    QTimer::singleShot(0, this, [this, path = event->mimeData()->urls().value(0).toLocalFile()] { open(path); });
}

/// The toolbar is full on a small screen, and the menu bar is not.
void MainWindow::addLayoutButtons() {
    auto* corner = new QToolBar;
    corner->setObjectName("layoutButtons");
    corner->setIconSize({13, 13});
    corner->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    corner->addWidget(makeLabel(tr("Layout ")));
    for (const char* name : {"editLayout", "inspectLayout", "debugLayout", "unhidePanels", "showPalette"}) {
        corner->addAction(findChild<QAction*>(name));
        corner->widgetForAction(corner->actions().back())->setObjectName(name);
    }
    corner->insertSeparator(corner->actions().back());
    const auto fitCorner = [this, corner] { menuBar()->setCornerWidget(corner); };
    connect(findChild<QAction*>("unhidePanels"), &QAction::changed, corner, fitCorner); // its button comes and goes
    fitCorner();
}

void MainWindow::addTools() {
    QToolBar* bar = addToolBar(tr("Tools"));
    bar->setMovable(false);
    bar->setIconSize({16, 16});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    const auto add = [&](const char* name) {
        QAction* action = findChild<QAction*>(name);
        bar->addAction(action);
        auto* button = static_cast<QToolButton*>(bar->widgetForAction(action));
        button->setObjectName(name);
        if (button->objectName() == "open" || button->objectName() == "save")
            button->setToolButtonStyle(Qt::ToolButtonIconOnly);
    };
    bar->addActions(m_pages->pageActions());
    bar->addSeparator();
    for (const char* name : {"examples", "open", "save"})
        add(name);
    bar->addSeparator();
    bar->addWidget(new DeviceChooser(m_session.devices(), m_session.document()));
    add("run");
    add("stop");
    add("sanitize");

    for (QAction* action : bar->actions())
        action->setIconText(" " + action->iconText()); // the style leaves no gap after the icon

    QAction* onEdit = findChild<QAction*>("runOnEdit");
    auto* box = new QCheckBox(onEdit->iconText());
    box->setToolTip(tr("Run again shortly after each change. Opening a file never runs it."));
    connect(box, &QCheckBox::clicked, onEdit, &QAction::trigger);
    connect(onEdit, &QAction::toggled, box, &QCheckBox::setChecked);
    bar->addWidget(box);
}

} // namespace clwb::ui
