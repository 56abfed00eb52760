#include "tests/ui/window_driver.h"

using namespace clwb;
using namespace clwb::ui;

/// What holds for every page and panel, whatever they come to show.
class AccessTest : public QObject {
    Q_OBJECT

    /// Shows each in turn.
    static void forEachView(WindowDriver& user, const std::function<void()>& look) {
        for (const char* page :
             {"workbenchPage", "devicesPage", "addRemoteHost", "memoryPage", "tunePage", "capturePage"}) {
            user.trigger(page);
            QCoreApplication::processEvents();
            look();
            for (QTabWidget* tabs : user.window.findChildren<QTabWidget*>()) {
                for (int tab = 1; tabs->isVisible() && tab <= tabs->count(); ++tab) {
                    tabs->setCurrentIndex(tab % tabs->count());
                    QCoreApplication::processEvents();
                    look();
                }
            }
        }
    }

    static bool isControl(const QWidget* widget) {
        const QWidget* parent = widget->parentWidget();
        const bool isPart = parent->inherits("QComboBox") || parent->inherits("QTabBar") ||
                            parent->inherits("QLineEdit") || parent->inherits("QAbstractSpinBox") ||
                            parent->inherits("QAbstractItemView");
        return widget->isVisible() && !isPart &&
               (widget->inherits("QAbstractButton") || widget->inherits("QLineEdit") || widget->inherits("QComboBox") ||
                widget->inherits("QAbstractItemView") || widget->inherits("QPlainTextEdit") ||
                widget->inherits("QsciScintilla"));
    }

private slots:
    void init() { WindowDriver::resetSettings(); }

    void everyControlHasANameAndATabStop_data() {
        QTest::addColumn<QString>("example");
        for (const char* example : {"one_region", "argument_kinds", "heat"})
            QTest::newRow(example) << example;
    }

    void everyControlHasANameAndATabStop() {
        QFETCH(QString, example);
        WindowDriver user;
        user.window.open(":/kernels/" + example + ".json");
        QCOMPARE(user.run(), "Passed");
        QStringList faults;
        int seen = 0;
        forEachView(user, [&] {
            for (QWidget* widget : user.window.findChildren<QWidget*>()) {
                if (!isControl(widget))
                    continue;
                ++seen;
                const QString which = widget->metaObject()->className() + (" " + widget->objectName());
                if (QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).trimmed().isEmpty())
                    faults.append(which + " has no name");
                if ((widget->focusPolicy() & Qt::TabFocus) == 0 &&
                    !widget->parentWidget()->inherits("QToolBar")) // the menus have those
                    faults.append(which + " is no tab stop");
            }
        });
        faults.removeDuplicates();
        QVERIFY2(faults.isEmpty() && seen > 100, qPrintable(faults.join('\n')));
    }

    void tabWalksAPanelAndUndoWorksInItsFields() {
        WindowDriver user;
        user.trigger("showParameters");
        QStringList visited;
        for (int presses = 0; presses < 4; ++presses) {
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            visited.append(QApplication::focusWidget()->objectName());
        }
        QCOMPARE(visited, QStringList({"panelMenu", "add:params", "paramsName0", "params/N"}));
        user.session().document().edit({}, [](Experiment& experiment) { experiment.set("N", "64"); });
        QTest::keySequence(QApplication::focusWidget(), QKeySequence::Undo);
        QCOMPARE(user.experiment().params[0].second, "2048");
    }

    void theManualHasEveryPage() {
        WindowDriver user;
        user.trigger("manual");
        auto* pages = user.find<QListWidget>("manualPages");
        for (int row = 0; row < pages->count(); ++row) {
            pages->setCurrentRow(row);
            QVERIFY(!pages->item(row)->text().isEmpty());
            QVERIFY(user.find<QTextBrowser>("manualText")->toPlainText().startsWith(pages->item(row)->text()));
        }
    }

    void everyViewFitsASmallScreen() {
        WindowDriver user;
        QCOMPARE(user.run(), "Passed");
        forEachView(user, [&] { QCOMPARE(user.window.minimumSizeHint().expandedTo({1280, 690}), QSize(1280, 690)); });
    }

    void noShortcutOrMnemonicIsTakenTwice() {
        const WindowDriver user;
        QStringList shortcuts;
        for (const QMenu* menu : user.window.menuBar()->findChildren<QMenu*>()) {
            QStringList mnemonics;
            for (const QAction* action : menu->actions()) {
                mnemonics.append(QKeySequence::mnemonic(action->text()).toString());
                for (const QKeySequence& keys : action->shortcuts())
                    shortcuts.append(keys.toString());
            }
            mnemonics.removeAll("");
            QVERIFY2(QStringList(mnemonics).removeDuplicates() == 0, qPrintable(menu->title() + mnemonics.join(' ')));
        }
        shortcuts.removeAll("");
        QCOMPARE(shortcuts.removeDuplicates(), 0);
    }

    void theMenusPressThePanelsButtons() {
        WindowDriver user;
        user.waitForCheck();
        QString said;
        user.whenAsked<QMessageBox>([&](QMessageBox* box) {
            said = box->text();
            box->accept();
        });
        user.trigger("press:applyBest");
        QVERIFY2(said.contains("“Apply the best point” has nothing to act on"), qPrintable(said));
        QTimer closer;
        connect(&closer, &QTimer::timeout, [] {
            if (QWidget* open = QApplication::activeModalWidget() ? QApplication::activeModalWidget()
                                                                  : QApplication::activePopupWidget())
                open->close();
        });
        closer.start(10);
        user.trigger("press:addQueue");
        QCOMPARE(user.experiment().queues.size(), 2U);
        for (QAction* action : user.window.findChildren<QAction*>(QRegularExpression("^press:"))) {
            action->trigger();
            QVERIFY2(user.window.findChild<QAbstractButton*>(action->objectName().mid(6)),
                     qPrintable(action->objectName()));
        }
    }
};

QTEST_MAIN(AccessTest)
#include "access_test.moc"
