#pragma once

#include <QAction>
#include <QMenuBar>

#include <functional>

namespace clwb::ui {

/// The commands of a menu bar. Each is an action that can be found among the window's children by its object name. The
/// menu bar owns this object.
class Commands : public QObject {
public:
    using Condition = std::function<bool()>;

    explicit Commands(QMenuBar& bar);

    QMenu* addMenu(const QString& title);
    /// While its menu or the palette is open, the command is greyed unless `canBeUsed` holds. Its keys do nothing then
    /// either.
    QAction* add(QMenu* menu, const char* name, const QString& text, const QList<QKeySequence>& keys,
                 const std::function<void()>& action, const Condition& canBeUsed = {});
    /// Greys the action as add() does, but leaves it to the action to check `canBeUsed` when it is triggered.
    void greyUnless(QAction* action, Condition canBeUsed);

    /// Lets the user find any command by its name, and carries it out.
    void showPalette();

private:
    void grey();
    void enableAll();

    QMenuBar& m_bar;
    std::vector<std::pair<QAction*, Condition>> m_conditions;
};

} // namespace clwb::ui
