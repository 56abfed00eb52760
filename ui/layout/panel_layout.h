#pragma once

#include "ui/layout/panel_frame.h"

#include <QMap>
#include <QPointer>

#include <array>

class QSettings;
class QSplitter;
class QTabWidget;

namespace clwb::ui {

enum class Activity { Edit, Inspect, Debug };

/// How an activity's layout starts.
struct DefaultLayout {
    QMap<QString, QList<int>> sizes; ///< by the splitter's object name
    QStringList hidden;              ///< panel ids
};

/// Decides which of a page's frames are shown, and how large. Each activity has its own sizes and hidden panels. A
/// panel's own window is the same in all of them.
class PanelLayout : public QObject {
    Q_OBJECT

public:
    using Defaults = std::array<DefaultLayout, 3>; ///< by Activity

    /// The page owns this object. Its frames, and the splitters that `defaults` name, may be added later.
    PanelLayout(QWidget& page, Defaults defaults);

    /// The layout of the page that holds the widget.
    static PanelLayout& of(const QWidget& widget);

    QList<PanelFrame*> frames() const;
    /// Null if there is no such panel now.
    PanelFrame* frame(const QString& id) const;
    /// The page's widget that has the keyboard's focus, or had it before a menu or a dialog took it. It may be null.
    QWidget* focusWidget() const;
    /// The panel around focusWidget(). A tab bar counts as its current tab.
    PanelFrame* focused() const;

    /// Brings the panel into view, wherever it is and whatever hides it.
    void show(PanelFrame& frame);
    void hide(PanelFrame& frame);
    /// The panels that the user has hidden in this layout.
    QList<PanelFrame*> hiddenByUser() const;
    /// Gives the panel the whole page, or else gives the other panels their room back.
    void toggleMaximized(PanelFrame& frame);
    PanelFrame* maximized() const { return m_maximized; }
    void toggleWindow(PanelFrame& frame);

    Activity activity() const { return m_activity; }
    void setActivity(Activity activity);
    /// Puts every layout back to its default, and every panel back into the page.
    void reset();
    /// Shows and hides the frames. Call it after adding or removing one.
    void arrange();

    /// The panels' own windows open at the next reopenWindows().
    void restore(const QSettings& settings);
    void reopenWindows();
    void save(QSettings& settings);

signals:
    void arranged();

private:
    struct State {
        QMap<QString, QByteArray> splitters; ///< empty until the layout has been used
        QStringList hidden;
    };

    State& state() { return m_states[static_cast<std::size_t>(m_activity)]; }
    QList<QSplitter*> splitters() const;
    bool isWanted(const PanelFrame& frame);
    bool isCrowdedOut(const QWidget& part) const;
    void keepSizes();
    void applyState();

    QWidget& m_page;
    Defaults m_defaults;
    std::array<State, 3> m_states;
    Activity m_activity = Activity::Edit;
    QPointer<PanelFrame> m_maximized;
    QPointer<QWidget> m_lastFocus;
    QMap<QString, QByteArray> m_windowGeometry; ///< by panel id
    QStringList m_windowsToReopen;
};

/// The tabs that have this frame as a page, or null.
QTabWidget* tabsAround(const PanelFrame& frame);

} // namespace clwb::ui
