#pragma once

#include "core/client/runner_process.h"
#include "ui/editor/code_editor.h"
#include "ui/window/main_window.h"

#include <QAbstractItemModelTester>
#include <QTest>
#include <QtWidgets>

namespace clwb::ui {

constexpr int patienceMs = 40'000;

/// Waits for a condition, which a driver's first build can take seconds to meet.
#define EVENTUALLY(condition) QVERIFY(QTest::qWaitFor([&] { return bool(condition); }, patienceMs))

/// The real window on the real runner, worked as a user would: through its widgets, found by object name.
class WindowDriver {
public:
    explicit WindowDriver(const Environment& environment = {}) : window({{CLWB_PATH, "serve"}, environment}) {
        window.setWindowState(Qt::WindowNoState);
        window.resize(1280, 720);
        window.show();
        window.activateWindow();
        if (!QTest::qWaitForWindowActive(&window))
            throw std::runtime_error("the window did not become active");
        testModels();
    }

    /// Gives a test settings of its own, which start empty.
    static void resetSettings() {
        static const QTemporaryDir folder;
        QCoreApplication::setOrganizationName("clworkbench-tests");
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path());
        QSettings().clear();
        QDir(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)).removeRecursively();
    }

    /// Puts the models that exist now under Qt's own tester.
    void testModels() {
        for (QAbstractItemView* view : window.findChildren<QAbstractItemView*>())
            if (!view->objectName().isEmpty() && view->model())
                new QAbstractItemModelTester(view->model(), view->model());
    }

    /// The visible widget of this name.
    template <class T = QWidget>
    T* find(const QString& name) const {
        QCoreApplication::processEvents();
        for (T* widget : window.findChildren<T*>(name))
            if (widget->isVisible())
                return widget;
        throw std::runtime_error("nothing named " + name.toStdString() + " is visible");
    }

    Session& session() { return window.session(); }
    const Experiment& experiment() { return session().experiment(); }
    CodeEditor* editor() const {
        for (QsciScintilla* editor : window.findChildren<QsciScintilla*>())
            if (!editor->isHidden())
                return static_cast<CodeEditor*>(editor);
        throw std::runtime_error("no editor is shown");
    }
    QString text(const QString& label) const { return find<QLabel>(label)->text(); }

    void trigger(const QString& action) const { window.findChild<QAction*>(action)->trigger(); }
    void click(const QString& name) const { QTest::mouseClick(find(name), Qt::LeftButton); }

    void type(const QString& name, const QString& text) const {
        QWidget* field = find(name);
        field->setFocus();
        QTest::keySequence(field, QKeySequence::SelectAll);
        QTest::keyClick(field, Qt::Key_Delete);
        QTest::keyClicks(field, text);
        QTest::keyClick(field, Qt::Key_Return);
    }

    void choose(const QString& name, const QString& option) const {
        auto* box = find<QComboBox>(name);
        const int index = box->findText(option);
        if (index < 0 || !box->model()->flags(box->model()->index(index, 0)).testFlag(Qt::ItemIsEnabled))
            throw std::runtime_error((name + " does not offer " + option).toStdString());
        box->setCurrentIndex(index);
        emit box->activated(index);
        emit box->textActivated(option);
    }

    void showTab(const QString& title) const {
        for (QTabBar* bar : window.findChildren<QTabBar*>())
            for (int i = 0; i < bar->count(); ++i)
                if (bar->tabText(i).startsWith(title))
                    return QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(i).center());
        throw std::runtime_error("there is no tab " + title.toStdString());
    }

    void clickRow(const QString& name, int row) const {
        auto* view = find<QAbstractItemView>(name);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                          view->visualRect(view->model()->index(row, 0)).center());
    }

    QStringList rowText(const QString& name, int row) const {
        const QAbstractItemModel* model = find<QAbstractItemView>(name)->model();
        QStringList cells;
        for (int column = 0; column < model->columnCount(); ++column)
            cells.append(model->index(row, column).data().toString());
        return cells;
    }

    /// The cells of the row, at any depth, whose first cell starts with `label`. Empty if there is none.
    QStringList rowNamed(const QString& name, const QString& label) const {
        const QModelIndex first = indexNamed(name, label);
        QStringList cells;
        for (int column = 0; first.isValid() && column < first.model()->columnCount(first.parent()); ++column)
            cells.append(first.siblingAtColumn(column).data().toString());
        return cells;
    }

    QModelIndex indexNamed(const QString& name, const QString& label) const {
        const QAbstractItemModel* model = find<QAbstractItemView>(name)->model();
        return model->match(model->index(0, 0), Qt::DisplayRole, label, 1, Qt::MatchStartsWith | Qt::MatchRecursive)
            .value(0);
    }

    void selectNamed(const QString& name, const QString& label) const {
        find<QAbstractItemView>(name)->setCurrentIndex(indexNamed(name, label));
    }

    void tick(const QString& name) const { find<QCheckBox>(name)->click(); }

    void replaceInSource(const QString& from, const QString& to) const {
        if (!editor()->findFirst(from, false, true, false, true, true, 0, 0))
            throw std::runtime_error("the source lacks " + from.toStdString());
        editor()->replaceSelectedText(to);
    }

    void waitForCheck() {
        if (!QTest::qWaitFor([this] { return !session().checker().isChecking(); }, patienceMs))
            throw std::runtime_error("the background check did not end");
    }

    /// The verdict's headline, once the run has ended.
    QString verdict() {
        return QTest::qWaitFor([this] { return session().runs().state() == RunState::Idle; }, patienceMs)
                   ? text("verdict")
                   : "no verdict";
    }

    void pressRun() {
        window.activateWindow(); // without a window manager, nothing does so after a dialog
        if (QTest::qWaitForWindowActive(&window))
            QTest::keyClick(&window, Qt::Key_F5);
    }

    QString run() {
        pressRun();
        return verdict();
    }

    /// Calls `answer` on the next modal dialog, from within its event loop.
    template <class Dialog>
    void whenAsked(std::function<void(Dialog*)> answer) {
        auto* timer = new QTimer(&window);
        QObject::connect(timer, &QTimer::timeout, timer, [timer, answer] {
            if (auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) {
                timer->stop();
                answer(dialog);
            }
        });
        timer->start(5);
    }

    void answerWith(QMessageBox::StandardButton button, QString* question = nullptr) {
        whenAsked<QMessageBox>([=](QMessageBox* box) {
            if (question)
                *question = box->text();
            box->button(button)->click();
        });
    }

    void answerWithFile(const QString& path) {
        whenAsked<QFileDialog>([=](QFileDialog* dialog) {
            dialog->findChild<QListView*>("listView")->clearSelection();
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
            static_cast<QDialog*>(dialog)->accept();
        });
    }

    MainWindow window;
};

inline QByteArray fileBytes(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray("(unreadable)");
}

inline void putFile(const QString& path, const QByteArray& bytes) {
    QDir().mkpath(QFileInfo(path).path());
    if (QFile file(path); !file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        throw std::runtime_error("cannot write " + path.toStdString());
}

} // namespace clwb::ui
