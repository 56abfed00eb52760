#include "tests/ui/window_driver.h"
#include "ui/layout/panel_frame.h"
#include "ui/style/badge_tabs.h"

#include <QToolButton>

using namespace clwb;
using namespace clwb::ui;

class LayoutTest : public QObject {
    Q_OBJECT

    static bool shows(const WindowDriver& user, const QString& name) {
        QCoreApplication::processEvents();
        return std::ranges::any_of(user.window.findChildren<QWidget*>(name), &QWidget::isVisible);
    }

    static bool isGreyed(const WindowDriver& user, const char* name) {
        QMenu* menu = user.window.menuBar()->actions().front()->menu();
        emit menu->aboutToShow();
        const bool isEnabled = user.window.findChild<QAction*>(name)->isEnabled();
        emit menu->aboutToHide();
        return !isEnabled;
    }

private slots:
    void init() { WindowDriver::resetSettings(); }

    void aKeyMaximisesThePanelWithTheFocusAndTheVerdictStays() {
        WindowDriver user;
        QCOMPARE(user.run(), "Passed");
        const QSize before = user.editor()->size();
        user.trigger("showEditor");
        QTest::keyClick(user.editor(), Qt::Key_M, Qt::ControlModifier);
        QVERIFY(!shows(user, "diff") && !shows(user, "buffers"));
        EVENTUALLY(user.editor()->width() == 1280 && user.editor()->height() > 550);
        QCOMPARE(user.text("verdict"), "Passed");
        user.trigger("maximizePanel");
        EVENTUALLY(user.editor()->size() == before);

        user.find("diff")->setFocus();
        user.trigger("maximizePanel");
        QVERIFY(shows(user, "diff") && !shows(user, "timings") && !user.editor()->isVisible());
        user.trigger("showSteps"); // asking for another panel ends it
        QVERIFY(shows(user, "steps") && shows(user, "timings"));
    }

    void everyPanelCanBeHiddenAndBroughtBack() {
        const WindowDriver user;
        for (const QAction* action : user.window.findChildren<QAction*>(QRegularExpression("^show[A-Z]"))) {
            const auto frames = user.window.findChildren<PanelFrame*>();
            const auto frame = std::ranges::find(frames, action->objectName().mid(4), &PanelFrame::id);
            if (frame == frames.end())
                continue;
            user.trigger(action->objectName());
            QVERIFY2((*frame)->isVisible(), qPrintable((*frame)->id()));
            user.trigger("hidePanel");
            QVERIFY2(!(*frame)->isVisible(), qPrintable((*frame)->id()));
        }
        QVERIFY(!shows(user, "workbench") && shows(user, "verdict"));
        user.trigger("showQueues");
        QVERIFY(shows(user, "queues") && !shows(user, "outputTabs"));
        user.trigger("resetLayouts");
        QVERIFY(shows(user, "outputTabs") && user.editor()->isVisible());
    }

    void aButtonCountsTheHiddenPanelsAndShowsThem() {
        const WindowDriver user;
        auto* button = user.window.findChild<QToolButton*>("unhidePanels");
        user.trigger("inspectLayout"); // which hides the forms by itself
        QVERIFY(!button->isVisible());
        for (const char* panel : {"showEditor", "showTimeline"}) {
            user.trigger(panel);
            user.trigger("hidePanel");
        }
        EVENTUALLY(button->isVisible());
        QCOMPARE(button->text(), "2 hidden");
        QVERIFY(shows(user, "showPalette")); // the corner has grown
        button->click();
        QVERIFY(user.editor()->isVisible() && !shows(user, "buffers"));
        EVENTUALLY(!button->isVisible());
    }

    void layoutsAndWindowsAreRemembered() {
        {
            WindowDriver user;
            user.trigger("showTimeline");
            user.trigger("movePanel");
            QVERIFY(user.find("panelWindow")->windowTitle().startsWith("Timeline"));
            user.trigger("inspectLayout");
            QVERIFY(!shows(user, "buffers"));
            user.find<QSplitter>("editorAndResults")->setSizes({200, 450});
            QVERIFY(user.window.close());
        }
        WindowDriver user;
        EVENTUALLY(shows(user, "panelWindow"));
        QVERIFY(!shows(user, "buffers"));
        QVERIFY(std::abs(user.find<QSplitter>("editorAndResults")->sizes()[0] - 200) < 12);
        user.trigger("editLayout");
        QVERIFY(shows(user, "buffers") && user.editor()->height() > 250);

        QWidget* own = user.find("panelWindow");
        own->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(own));
        QTest::keyClick(own, Qt::Key_F5); // the menus' keys work there
        QCOMPARE(user.verdict(), "Passed");
        own->close();
        QVERIFY(!shows(user, "panelWindow"));
        auto* tabs = user.find<QTabWidget>("outputTabs");
        QCOMPARE(tabs->tabText(tabs->currentIndex()), "Timeline");
    }

    void aBadgeMovesNoTab() {
        WindowDriver user;
        user.waitForCheck();
        auto* tabs = static_cast<BadgeTabs*>(user.find("outputTabs"));
        const QRect last = tabs->tabBar()->tabRect(tabs->count() - 1);
        user.replaceInSource("b[i];", "nothing;");
        user.waitForCheck();
        QCOMPARE(tabs->badge(3), "1");
        QCOMPARE(tabs->tabBar()->tabRect(tabs->count() - 1), last);
    }

    void commandsThatCannotBeUsedAreGreyed() {
        WindowDriver user;
        user.waitForCheck();
        for (const char* name :
             {"undo", "saveTrace", "nextMismatch", "press:applyBest", "press:removeRegion", "press:stepUp"})
            QVERIFY2(isGreyed(user, name), name);
        for (const char* name : {"press:addQueue", "press:removeBuffer", "press:duplicateStep"})
            QVERIFY2(!isGreyed(user, name), name);
        user.replaceInSource("+", "-");
        QCOMPARE(user.run(), "Mismatch");
        for (const char* name : {"undo", "saveTrace", "nextMismatch"})
            QVERIFY2(!isGreyed(user, name), name);
    }

    void thePaletteFindsACommandByItsWords() {
        WindowDriver user;
        user.whenAsked<QDialog>([&](QDialog* palette) {
            user.type("pickerSearch", "best apply"); // it is greyed, so Enter does nothing
            QVERIFY(palette->isVisible());
            user.type("pickerSearch", "QUEUE add");
        });
        user.trigger("showPalette");
        QCOMPARE(user.experiment().queues.size(), 2U);
        user.whenAsked<QDialog>([&](QDialog*) { user.type("pickerSearch", "scatter"); });
        user.trigger("showPalette");
        QVERIFY(user.find("scatter")->isVisible());
    }
};

QTEST_MAIN(LayoutTest)
#include "layout_test.moc"
