#include "ui/window/edit_menu.h"

#include "ui/devices/devices_page.h"
#include "ui/editor/code_editor.h"
#include "ui/editor/editor_panel.h"
#include "ui/editor/find_bar.h"
#include "ui/editor/line_comments.h"
#include "ui/editor/source_navigator.h"
#include "ui/window/page_stack.h"
#include "ui/window/workbench_page.h"

#include <QMenu>

namespace clwb::ui {
namespace {

/// The editor that has the focus, or that had it before a menu or the palette opened. Else null.
CodeEditor* focusedEditor(const WorkbenchPage& workbench) {
    CodeEditor* editor = workbench.editor().currentEditor();
    return editor == workbench.panels().focusWidget() ? editor : nullptr;
}

/// The editor has its own undo history. When it does not have the focus, Undo applies to the forms.
void addUndoCommands(Commands& commands, QMenu* menu, QUndoStack& stack, const WorkbenchPage& workbench) {
    commands.add(
        menu, "undo", QObject::tr("&Undo"), {QKeySequence::Undo},
        [&] {
            if (CodeEditor* editor = focusedEditor(workbench))
                editor->undo();
            else
                stack.undo();
        },
        [&] { return focusedEditor(workbench) ? focusedEditor(workbench)->isUndoAvailable() : stack.canUndo(); });
    commands.add(
        menu, "redo", QObject::tr("&Redo"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y},
        [&] {
            if (CodeEditor* editor = focusedEditor(workbench))
                editor->redo();
            else
                stack.redo();
        },
        [&] { return focusedEditor(workbench) ? focusedEditor(workbench)->isRedoAvailable() : stack.canRedo(); });
}

} // namespace

void addEditMenu(Commands& commands, Document& document, PageStack& pages) {
    WorkbenchPage& workbench = pages.workbench();
    QMenu* menu = commands.addMenu(QObject::tr("&Edit"));
    addUndoCommands(commands, menu, document.undoStack(), workbench);
    menu->addSeparator();
    const auto showEditor = [&pages, &workbench]() -> EditorPanel& {
        pages.showWorkbench();
        workbench.panels().show(*workbench.panels().frame("Editor"));
        return workbench.editor();
    };
    const auto hasEditor = [&workbench] { return workbench.editor().currentEditor() != nullptr; };
    const auto isEditing = [&workbench] { return focusedEditor(workbench) != nullptr; };
    commands.add(menu, "find", QObject::tr("&Find…"), {Qt::CTRL | Qt::Key_F}, [&pages, showEditor] {
        if (auto* devices = dynamic_cast<DevicesPage*>(pages.currentWidget()))
            devices->focusSearch();
        else
            showEditor().findBar().open(false);
    });
    commands.add(
        menu, "replace", QObject::tr("Re&place…"), {Qt::CTRL | Qt::Key_H}, [=] { showEditor().findBar().open(true); },
        hasEditor);
    commands.add(
        menu, "findNext", QObject::tr("Find &next"), {Qt::Key_F3}, [=] { showEditor().findBar().findNext(true); },
        hasEditor);
    commands.add(
        menu, "findPrevious", QObject::tr("Find pre&vious"), {Qt::SHIFT | Qt::Key_F3},
        [=] { showEditor().findBar().findNext(false); }, hasEditor);
    menu->addSeparator();
    SourceNavigator& navigator = workbench.navigator();
    commands.add(
        menu, "goToDefinition", QObject::tr("Go to the &definition"), {Qt::Key_F12},
        [&navigator] { navigator.goToDefinition(); }, isEditing);
    commands.add(
        menu, "backFromDefinition", QObject::tr("Go &back from the definition"), {Qt::CTRL | Qt::Key_F12},
        [&navigator] { navigator.goBack(); }, [&navigator] { return navigator.canGoBack(); });
    commands.add(
        menu, "showOutline", QObject::tr("Go to a &kernel or a function…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_O},
        [showEditor, &navigator] {
            showEditor();
            navigator.showOutline();
        },
        hasEditor);
    commands.add(
        menu, "goToLine", QObject::tr("Go to &line…"), {Qt::CTRL | Qt::Key_L},
        [showEditor, &navigator] {
            showEditor();
            navigator.askForLine();
        },
        hasEditor);
    menu->addSeparator();
    commands.add(
        menu, "toggleComment", QObject::tr("Co&mment or uncomment the lines"), {Qt::CTRL | Qt::Key_Slash},
        [&workbench] { toggleLineComments(*focusedEditor(workbench)); }, isEditing);
    commands.add(
        menu, "complete", QObject::tr("&Complete the name"), {Qt::CTRL | Qt::Key_Space},
        [&workbench] { focusedEditor(workbench)->autoCompleteFromAll(); }, isEditing);
}

} // namespace clwb::ui
