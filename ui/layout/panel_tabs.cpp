#include "ui/layout/panel_tabs.h"

#include "ui/layout/panel_layout.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QMenu>
#include <QTabBar>
#include <QToolButton>

namespace clwb::ui {
namespace {

void addPanelCommands(QMenu& menu, PanelFrame& frame, bool offersMaximizing) {
    PanelLayout& layout = PanelLayout::of(frame);
    const auto add = [&](const char* iconName, const QString& text, void (PanelLayout::*command)(PanelFrame&)) {
        // It is queued, since the command may move the menu's own button to another window.
        QObject::connect(
            menu.addAction(icon(iconName), text), &QAction::triggered, &frame,
            [&layout, &frame, command] { (layout.*command)(frame); }, Qt::QueuedConnection);
    };
    if (offersMaximizing && layout.maximized())
        add("arrows-angle-contract", QObject::tr("Show the other panels again\tCtrl+M"), &PanelLayout::toggleMaximized);
    else if (offersMaximizing)
        add("arrows-angle-expand", QObject::tr("Maximise %1\tCtrl+M").arg(frame.title()),
            &PanelLayout::toggleMaximized);
    add("window",
        (frame.ownWindow() ? QObject::tr("Move %1 back") : QObject::tr("Move %1 to a window")).arg(frame.title()),
        &PanelLayout::toggleWindow);
    add("eye-slash", QObject::tr("Hide %1").arg(frame.title()), &PanelLayout::hide);
}

/// For a tab's panel, which may be null, and for the frame around all the tabs.
void fillPanelMenu(QMenu& menu, QWidget* page, PanelFrame& outer) {
    menu.clear();
    if (auto* frame = qobject_cast<PanelFrame*>(page)) {
        addPanelCommands(menu, *frame, true);
        menu.addSeparator();
    }
    addPanelCommands(menu, outer, page == nullptr);
}

} // namespace

PanelTabs::PanelTabs(const char* name, const QString& accessibleName) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setCornerWidget(makePanelButton(this));
    tabBar()->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(tabBar(), &QTabBar::customContextMenuRequested, this, [this](QPoint point) {
        QMenu menu;
        fillPanelMenu(menu, widget(tabBar()->tabAt(point)), *PanelFrame::around(this));
        menu.exec(tabBar()->mapToGlobal(point));
    });
    connect(this, &QTabWidget::tabBarDoubleClicked, this, [this](int index) {
        if (auto* frame = qobject_cast<PanelFrame*>(widget(index)))
            PanelLayout::of(*this).toggleMaximized(*frame);
    });
}

PanelFrame* PanelTabs::insertPanel(int index, const QString& id, const QString& title, QWidget* content) {
    auto* frame = new PanelFrame(id, title, content);
    insertTab(index, frame, title);
    return frame;
}

void PanelTabs::prefer(PanelFrame* frame) {
    if (isTabVisible(indexOf(frame)))
        setCurrentWidget(frame);
}

QToolButton* makePanelButton(const PanelTabs* tabs) {
    QToolButton* button =
        makeButton("panelMenu", "arrows-angle-expand", {}, QObject::tr("Maximise, move or hide this panel"));
    button->setIcon(icon("arrows-angle-expand", &Colors::muted));
    button->setIconSize({12, 12});
    button->setMenu(new QMenu(button));
    button->setPopupMode(QToolButton::InstantPopup);
    QObject::connect(button->menu(), &QMenu::aboutToShow, button, [button, tabs] {
        fillPanelMenu(*button->menu(), tabs ? tabs->currentWidget() : nullptr, *PanelFrame::around(button));
    });
    return button;
}

} // namespace clwb::ui
