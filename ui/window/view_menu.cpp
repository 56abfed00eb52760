#include "ui/window/view_menu.h"

#include "ui/capture/capture_page.h"
#include "ui/devices/devices_page.h"
#include "ui/editor/editor_panel.h"
#include "ui/memory/memory_page.h"
#include "ui/model/strings.h"
#include "ui/plots/views_panel.h"
#include "ui/style/icons.h"
#include "ui/tune/tune_page.h"
#include "ui/window/file_commands.h"
#include "ui/window/page_stack.h"
#include "ui/window/workbench_page.h"

#include <QActionGroup>
#include <QMenu>

namespace clwb::ui {
namespace {

void addPageCommands(Commands& commands, QMenu* menu, Session& session, FileCommands& files, PageStack& pages) {
    const auto add = [&](const char* name, const char* iconName, const QString& title,
                         const std::function<QWidget*()>& make) {
        const auto key = static_cast<Qt::Key>(Qt::Key_1 + pages.pageActions().size());
        QAction* action = commands.add(menu, name, title, {Qt::CTRL | key}, [] {});
        action->setIcon(icon(iconName));
        pages.addPage(action, make);
    };
    add("workbenchPage", "code-square", QObject::tr("&Workbench"), [&pages] { return &pages.workbench(); });
    add("devicesPage", "gpu-card", QObject::tr("&Devices"), [&session] { return new DevicesPage(session.devices()); });
    add("memoryPage", "memory", QObject::tr("&Memory"),
        [&session] { return new MemoryPage(session, session.measurements()); });
    add("tunePage", "sliders", QObject::tr("T&une"),
        [&session] { return new TunePage(session, session.measurements()); });
    add("capturePage", "record-circle", QObject::tr("&Capture"), [&session, &files] {
        return new CapturePage(session.devices(), [&files](const QString& path) { files.open(path); });
    });
}

void addPanelList(Commands& commands, QMenu* menu, PageStack& pages) {
    WorkbenchPage& workbench = pages.workbench();
    const auto add = [&](const QString& id, const QString& title, const QKeySequence& keys) {
        commands.add(
            menu, qPrintable("show" + id), title, {keys},
            [&pages, id] {
                pages.showWorkbench();
                pages.workbench().showPanel(id);
            },
            [&workbench, id] { return workbench.panels().frame(id) != nullptr; });
    };
    add("Editor", QObject::tr("Editor"), Qt::ALT | Qt::Key_0);
    for (int number = 1; const PanelFrame* frame : workbench.tabPanels())
        add(frame->id(), frame->title(),
            number <= 9                ? Qt::ALT | static_cast<Qt::Key>(Qt::Key_0 + number++)
            : frame->id() == "History" ? Qt::CTRL | Qt::SHIFT | Qt::Key_H
                                       : QKeySequence());
    menu->addSeparator();
    for (const char* id : {"Values", "Charts", "Debug", "Group", "Local", "Loop"})
        add(id, QObject::tr(id), {});
    menu->addSeparator();
    for (int index = 0; const QString& title : ViewsPanel::viewTitles())
        commands.add(menu, qPrintable("showChart" + title), title, {}, [&pages, view = index++] {
            pages.showWorkbench();
            static_cast<ViewsPanel*>(pages.workbench().showPanel("Charts"))->showView(view);
        });
}

void addLayoutCommands(Commands& commands, QMenu* menu, PageStack& pages) {
    PanelLayout& layout = pages.workbench().panels();
    const auto addForFocused = [&](const char* name, const char* iconName, const QString& text,
                                   const QKeySequence& keys, void (PanelLayout::*command)(PanelFrame&)) {
        const auto target = [&layout] { return layout.focused() ? layout.focused() : layout.maximized(); };
        commands
            .add(
                menu, name, text, {keys}, [&layout, target, command] { (layout.*command)(*target()); },
                [target] { return target() != nullptr; })
            ->setIcon(icon(iconName));
    };
    addForFocused("maximizePanel", "arrows-angle-expand", QObject::tr("Ma&ximise or restore this panel"),
                  Qt::CTRL | Qt::Key_M, &PanelLayout::toggleMaximized);
    addForFocused("movePanel", "window", QObject::tr("Mo&ve this panel to a window, or back"),
                  Qt::CTRL | Qt::SHIFT | Qt::Key_M, &PanelLayout::toggleWindow);
    addForFocused("hidePanel", "eye-slash", QObject::tr("&Hide this panel"), Qt::CTRL | Qt::SHIFT | Qt::Key_W,
                  &PanelLayout::hide);
    QAction* unhide = commands.add(menu, "unhidePanels", QObject::tr("&Show hidden panels"), {}, [&pages, &layout] {
        pages.showWorkbench();
        for (PanelFrame* frame : layout.hiddenByUser())
            layout.show(*frame);
    });
    unhide->setIcon(icon("eye"));
    unhide->setVisible(false);
    QObject::connect(&layout, &PanelLayout::arranged, unhide, [unhide, &layout] {
        QStringList titles;
        for (const PanelFrame* frame : layout.hiddenByUser())
            titles.append(frame->title());
        unhide->setIconText(QObject::tr("%1 hidden").arg(titles.size()));
        unhide->setToolTip(QObject::tr("Show %1").arg(titles.join(", ")));
        unhide->setVisible(!titles.isEmpty());
    });

    QMenu* layouts = menu->addMenu(QObject::tr("&Layout"));
    auto* group = new QActionGroup(menu);
    const auto addActivity = [&](Activity activity, const char* name, const char* iconName, const QString& text) {
        const auto key = static_cast<Qt::Key>(Qt::Key_1 + static_cast<int>(activity));
        QAction* action = commands.add(layouts, name, text, {Qt::CTRL | Qt::ALT | key}, [&pages, &layout, activity] {
            pages.showWorkbench();
            layout.setActivity(activity);
        });
        action->setIcon(icon(iconName));
        action->setCheckable(true);
        group->addAction(action);
        QObject::connect(&layout, &PanelLayout::arranged, action,
                         [action, &layout, activity] { action->setChecked(layout.activity() == activity); });
    };
    addActivity(Activity::Edit, "editLayout", "pencil", QObject::tr("&Edit"));
    addActivity(Activity::Inspect, "inspectLayout", "image", QObject::tr("&Inspect"));
    addActivity(Activity::Debug, "debugLayout", "bug", QObject::tr("&Debug"));
    layouts->addSeparator();
    commands.add(layouts, "resetLayouts", QObject::tr("&Reset all layouts"), {}, [&layout] { layout.reset(); });
}

void addThemeCommands(Commands& commands, QMenu* menu) {
    auto* group = new QActionGroup(menu);
    for (const ThemeMode mode : {ThemeMode::System, ThemeMode::Light, ThemeMode::Dark}) {
        QAction* action = commands.add(menu, ("theme" + nameOf(mode)).c_str(), "&" + qt(nameOf(mode)), {}, [mode] {
            saveTheme(mode);
            Theme::instance().apply(mode);
        });
        action->setCheckable(true);
        action->setChecked(mode == savedTheme());
        group->addAction(action);
    }
}

} // namespace

void addViewMenu(Commands& commands, Session& session, FileCommands& files, PageStack& pages) {
    QMenu* menu = commands.addMenu(QObject::tr("&View"));
    commands
        .add(menu, "showPalette", QObject::tr("&Find a command…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_P},
             [&commands] { commands.showPalette(); })
        ->setIcon(icon("search"));
    menu->addSeparator();
    addPageCommands(commands, menu, session, files, pages);
    menu->addSeparator();
    addPanelList(commands, menu->addMenu(QObject::tr("&Panel")), pages);
    addLayoutCommands(commands, menu, pages);
    menu->addSeparator();
    EditorPanel* editor = &pages.workbench().editor();
    commands.add(menu, "zoomIn", QObject::tr("Zoom &in"), {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal},
                 [=] { editor->setZoom(editor->zoom() + 1); });
    commands.add(menu, "zoomOut", QObject::tr("Zoom &out"), {Qt::CTRL | Qt::Key_Minus},
                 [=] { editor->setZoom(editor->zoom() - 1); });
    commands.add(
        menu, "zoomReset", QObject::tr("&Normal size"), {Qt::CTRL | Qt::Key_0}, [=] { editor->setZoom(0); },
        [=] { return editor->zoom() != 0; });
    menu->addSeparator();
    addThemeCommands(commands, menu->addMenu(QObject::tr("&Theme")));
}

} // namespace clwb::ui
