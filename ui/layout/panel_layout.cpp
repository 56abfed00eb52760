#include "ui/layout/panel_layout.h"

#include <QApplication>
#include <QDialog>
#include <QSettings>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

namespace clwb::ui {
namespace {

/// By Activity. The first is also where a window with a single layout kept its splitters.
constexpr std::array layoutGroups{"layout/", "layout/inspect/", "layout/debug/"};
constexpr const char* inspectingKey = "layout/inspecting";
constexpr const char* panelWindowsKey = "layout/panelWindows";
constexpr const char* panelGeometryKey = "layout/panelGeometry";

} // namespace

QTabWidget* tabsAround(const PanelFrame& frame) {
    auto* tabs = frame.parentWidget() ? qobject_cast<QTabWidget*>(frame.parentWidget()->parentWidget()) : nullptr;
    return tabs && tabs->indexOf(&frame) >= 0 ? tabs : nullptr;
}

PanelLayout::PanelLayout(QWidget& page, Defaults defaults)
    : QObject(&page), m_page(page), m_defaults(std::move(defaults)) {
    for (std::size_t i = 0; i < m_states.size(); ++i)
        m_states[i].hidden = m_defaults[i].hidden;
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) {
        if (PanelFrame::around(now) && !qobject_cast<QDialog*>(now->window()))
            m_lastFocus = now;
    });
}

PanelLayout& PanelLayout::of(const QWidget& widget) {
    const QWidget* page = &widget;
    while (!page->findChild<PanelLayout*>({}, Qt::FindDirectChildrenOnly))
        page = page->parentWidget();
    return *page->findChild<PanelLayout*>({}, Qt::FindDirectChildrenOnly);
}

QList<PanelFrame*> PanelLayout::frames() const {
    return m_page.findChildren<PanelFrame*>();
}

PanelFrame* PanelLayout::frame(const QString& id) const {
    for (PanelFrame* frame : frames())
        if (frame->id() == id)
            return frame;
    return nullptr;
}

QWidget* PanelLayout::focusWidget() const {
    QWidget* inMainWindow = m_page.window()->focusWidget();
    const bool wasInOwnWindow = m_lastFocus && m_lastFocus->window() != m_page.window();
    QWidget* focus = PanelFrame::around(inMainWindow) && !wasInOwnWindow ? inMainWindow : m_lastFocus.data();
    return focus && focus->isVisible() ? focus : nullptr;
}

PanelFrame* PanelLayout::focused() const {
    const QWidget* focus = focusWidget();
    if (const auto* tabs =
            qobject_cast<const QTabBar*>(focus) ? qobject_cast<QTabWidget*>(focus->parentWidget()) : nullptr)
        if (auto* current = qobject_cast<PanelFrame*>(tabs->currentWidget()))
            return current;
    return PanelFrame::around(focus);
}

QList<QSplitter*> PanelLayout::splitters() const {
    QList<QSplitter*> named = m_page.findChildren<QSplitter*>();
    named.removeIf([this](const QSplitter* splitter) { return !m_defaults[0].sizes.contains(splitter->objectName()); });
    return named;
}

void PanelLayout::show(PanelFrame& frame) {
    for (PanelFrame* part = &frame; part; part = part->ownWindow() ? nullptr : PanelFrame::around(part))
        state().hidden.removeAll(part->id());
    for (PanelFrame* inner : frame.findChildren<PanelFrame*>())
        if (!isWanted(frame) && !frame.ownWindow())
            state().hidden.removeAll(inner->id());
    for (const QWidget* part = frame.ownWindow() ? nullptr : &frame; part && !part->isWindow();
         part = part->parentWidget())
        if (isCrowdedOut(*part))
            m_maximized.clear();
    arrange();
    for (PanelFrame* part = &frame; part; part = PanelFrame::around(part)) {
        if (QWidget* window = part->ownWindow()) {
            window->raise();
            return window->activateWindow();
        }
        if (QTabWidget* tabs = tabsAround(*part))
            tabs->setCurrentWidget(part);
    }
}

void PanelLayout::hide(PanelFrame& frame) {
    if (frame.ownWindow())
        toggleWindow(frame);
    m_maximized.clear();
    if (!state().hidden.contains(frame.id()))
        state().hidden.append(frame.id());
    arrange();
}

QList<PanelFrame*> PanelLayout::hiddenByUser() const {
    const auto activity = static_cast<std::size_t>(m_activity);
    QList<PanelFrame*> hidden;
    for (const QString& id : m_states[activity].hidden)
        if (PanelFrame* panel = m_defaults[activity].hidden.contains(id) ? nullptr : frame(id))
            hidden.append(panel);
    return hidden;
}

void PanelLayout::toggleMaximized(PanelFrame& frame) {
    if (QWidget* window = frame.ownWindow() ? frame.ownWindow() : frame.window(); window != m_page.window())
        return window->setWindowState(window->windowState() ^ Qt::WindowMaximized);
    if (m_maximized) {
        m_maximized.clear();
        return arrange();
    }
    show(frame);
    m_maximized = &frame;
    arrange();
}

void PanelLayout::toggleWindow(PanelFrame& frame) {
    m_maximized.clear();
    disconnect(&frame, &PanelFrame::windowAboutToClose, this, nullptr);
    if (frame.ownWindow()) {
        m_windowGeometry[frame.id()] = frame.ownWindow()->saveGeometry();
        frame.moveBack();
    } else {
        frame.moveToWindow(m_windowGeometry.value(frame.id()));
        connect(&frame, &PanelFrame::windowAboutToClose, this, [this, &frame] { toggleWindow(frame); });
    }
    show(frame);
}

/// A frame that holds other frames is only wanted while one of those is.
bool PanelLayout::isWanted(const PanelFrame& frame) {
    if (frame.ownWindow() || state().hidden.contains(frame.id()))
        return false;
    const QList<PanelFrame*> inner = frame.findChildren<PanelFrame*>();
    return inner.isEmpty() || std::ranges::any_of(inner, [&](const PanelFrame* other) {
               return PanelFrame::around(other) == &frame && isWanted(*other);
           });
}

/// Whether the maximised panel lies in another part of the same splitter.
bool PanelLayout::isCrowdedOut(const QWidget& part) const {
    const auto* splitter = qobject_cast<QSplitter*>(part.parentWidget());
    return m_maximized && splitter && splitter->isAncestorOf(m_maximized) && !part.isAncestorOf(m_maximized);
}

void PanelLayout::arrange() {
    const auto setShown = [](QWidget& widget, bool isShown) {
        if (!isShown || widget.testAttribute(Qt::WA_WState_ExplicitShowHide))
            widget.setVisible(isShown);
    };
    const QList<PanelFrame*> all = frames();
    for (PanelFrame* frame : all) {
        QTabWidget* tabs = tabsAround(*frame);
        const bool isShown = isWanted(*frame);
        if (!tabs)
            setShown(*frame, isShown && !isCrowdedOut(*frame));
        else if (tabs->isTabVisible(tabs->indexOf(frame)) != isShown)
            tabs->setTabVisible(tabs->indexOf(frame), isShown);
    }
    // What is left in the splitters are the widgets that only hold frames.
    for (const QSplitter* splitter : splitters())
        for (int i = 0; i < splitter->count(); ++i)
            if (QWidget* part = splitter->widget(i); !qobject_cast<PanelFrame*>(part))
                setShown(*part, !isCrowdedOut(*part) && std::ranges::any_of(all, [&](const PanelFrame* frame) {
                    return part->isAncestorOf(frame) && PanelFrame::around(frame) == PanelFrame::around(part) &&
                           isWanted(*frame);
                }));
    emit arranged();
}

void PanelLayout::keepSizes() {
    for (const QSplitter* splitter : splitters())
        state().splitters[splitter->objectName()] = splitter->saveState();
}

void PanelLayout::applyState() {
    m_maximized.clear();
    arrange();
    for (QSplitter* splitter : splitters())
        if (!splitter->restoreState(state().splitters.value(splitter->objectName())))
            splitter->setSizes(m_defaults[static_cast<std::size_t>(m_activity)].sizes[splitter->objectName()]);
}

void PanelLayout::setActivity(Activity activity) {
    keepSizes();
    m_activity = activity;
    applyState();
}

void PanelLayout::reset() {
    for (PanelFrame* frame : frames())
        if (frame->ownWindow())
            toggleWindow(*frame);
    m_windowGeometry.clear();
    for (std::size_t i = 0; i < m_states.size(); ++i)
        m_states[i] = {.hidden = m_defaults[i].hidden};
    applyState();
}

void PanelLayout::restore(const QSettings& settings) {
    for (std::size_t i = 0; i < m_states.size(); ++i) {
        const QString group = layoutGroups[i];
        m_states[i].hidden = settings.value(group + "hidden", m_defaults[i].hidden).toStringList();
        for (const QString& name : m_defaults[i].sizes.keys())
            m_states[i].splitters[name] = settings.value(group + name).toByteArray();
    }
    const QVariantMap geometry = settings.value(panelGeometryKey).toMap();
    for (const QString& id : geometry.keys())
        m_windowGeometry[id] = geometry[id].toByteArray();
    m_windowsToReopen = settings.value(panelWindowsKey).toStringList();
    m_activity = settings.value(inspectingKey).toBool() ? Activity::Inspect : Activity::Edit;
    applyState();
}

void PanelLayout::reopenWindows() {
    for (const QString& id : std::exchange(m_windowsToReopen, {}))
        if (PanelFrame* panel = frame(id); panel && !panel->ownWindow())
            toggleWindow(*panel);
}

void PanelLayout::save(QSettings& settings) {
    keepSizes();
    for (std::size_t i = 0; i < m_states.size(); ++i) {
        const QString group = layoutGroups[i];
        settings.setValue(group + "hidden", m_states[i].hidden);
        for (const QString& name : m_states[i].splitters.keys())
            settings.setValue(group + name, m_states[i].splitters[name]);
    }
    QStringList windows = m_windowsToReopen;
    for (const PanelFrame* frame : frames()) {
        if (!frame->ownWindow())
            continue;
        windows.append(frame->id());
        m_windowGeometry[frame->id()] = frame->ownWindow()->saveGeometry();
    }
    QVariantMap geometry;
    for (const QString& id : m_windowGeometry.keys())
        geometry[id] = m_windowGeometry[id];
    settings.setValue(panelWindowsKey, windows);
    settings.setValue(panelGeometryKey, geometry);
    settings.setValue(inspectingKey, m_activity == Activity::Inspect);
}

} // namespace clwb::ui
