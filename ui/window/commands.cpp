#include "ui/window/commands.h"

#include "ui/style/picker.h"

#include <QApplication>
#include <QMenu>
#include <QPointer>

namespace clwb::ui {
namespace {

/// Adds the commands of a menu and of its submenus. An action that is in two menus is listed once.
void listCommands(QMenu& menu, const QString& path, QList<QPointer<QAction>>& actions, std::vector<PickerItem>& items) {
    emit menu.aboutToShow(); // some menus are filled only then
    for (QAction* action : menu.actions()) {
        const QString label = path + " ▸ " + QAction(action->text()).iconText();
        if (action->menu()) {
            listCommands(*action->menu(), label, actions, items);
        } else if (!action->isSeparator() && action->isVisible() && !actions.contains(action)) {
            actions.append(action);
            items.push_back({label + (action->isChecked() ? "  ✓" : ""),
                             action->shortcut().toString(QKeySequence::NativeText), action->isEnabled()});
        }
    }
}

} // namespace

Commands::Commands(QMenuBar& bar) : QObject(&bar), m_bar(bar) {}

QMenu* Commands::addMenu(const QString& title) {
    QMenu* menu = m_bar.addMenu(title);
    // Asking only when a menu opens spares every condition a list of the signals that change it.
    connect(menu, &QMenu::aboutToShow, this, &Commands::grey);
    connect(menu, &QMenu::aboutToHide, this, &Commands::enableAll);
    return menu;
}

QAction* Commands::add(QMenu* menu, const char* name, const QString& text, const QList<QKeySequence>& keys,
                       const std::function<void()>& action, const Condition& canBeUsed) {
    QAction* command = menu->addAction(text, this, [action, canBeUsed] {
        if (!canBeUsed || canBeUsed())
            action();
    });
    command->setObjectName(name);
    command->setShortcuts(keys);
    if (!keys.isEmpty())
        command->setToolTip(tr("%1 (%2)").arg(command->iconText(), keys.front().toString(QKeySequence::NativeText)));
    if (canBeUsed)
        greyUnless(command, canBeUsed);
    return command;
}

void Commands::greyUnless(QAction* action, Condition canBeUsed) {
    m_conditions.emplace_back(action, std::move(canBeUsed));
}

void Commands::grey() {
    for (const auto& [action, canBeUsed] : m_conditions)
        action->setEnabled(canBeUsed());
}

void Commands::enableAll() {
    for (const auto& entry : m_conditions)
        entry.first->setEnabled(true);
}

void Commands::showPalette() {
    QList<QPointer<QAction>> actions;
    std::vector<PickerItem> items;
    for (const QAction* title : m_bar.actions())
        listCommands(*title->menu(), title->iconText(), actions, items);
    enableAll();
    QWidget* window = QApplication::activeWindow() ? QApplication::activeWindow() : m_bar.window();
    const auto chosen = pickFromList(window, tr("Commands"), items);
    if (const QPointer<QAction> action = chosen ? actions[static_cast<qsizetype>(*chosen)] : nullptr)
        action->trigger();
}

} // namespace clwb::ui
