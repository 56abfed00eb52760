#pragma once

#include <QWidget>

namespace clwb::ui {

/// Holds a part of the workbench that the user can hide, maximise or move to a window of its own. The frame itself
/// stays in its tab or its splitter, so the panel can always go back there. Frames may be nested.
class PanelFrame : public QWidget {
    Q_OBJECT

public:
    /// `id` names the panel in the settings.
    PanelFrame(const QString& id, const QString& title, QWidget* content);

    const QString& id() const { return m_id; }
    const QString& title() const { return m_title; }
    /// A LazyPanel's panel is made now, if it has not been.
    QWidget* content() const;

    /// Null while the panel is in the frame.
    QWidget* ownWindow() const { return m_window; }
    /// `geometry` is what saveGeometry() gave for an earlier window. Without it, the window opens on another screen if
    /// there is one.
    void moveToWindow(const QByteArray& geometry);
    void moveBack();

    /// The innermost frame that holds the widget, even from a window of its own. Null if there is none.
    static PanelFrame* around(const QWidget* widget);

signals:
    void windowAboutToClose();

private:
    class Window;

    QString m_id;
    QString m_title;
    QWidget* m_content;
    QWidget* m_window = nullptr;
};

} // namespace clwb::ui
