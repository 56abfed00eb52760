#include "tests/ui/window_driver.h"
#include "ui/plots/heat_map.h"
#include "ui/results/diff_table.h"
#include "ui/style/plot.h"

using namespace clwb;
using namespace clwb::ui;

class ResultsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void thinningHidesNeitherANaNNorAMismatch() {
        WindowDriver user;
        user.window.open(":/kernels/float_add.json");
        user.clickRow("buffers", 2);
        user.type("shape", "1000, 1000");
        user.showTab("Parameters");
        user.type("params/N", "1000000");
        user.replaceInSource("b[i];", "b[i] + (i == 300123) + (i == 777777 ? NAN : 0);");
        user.showTab("Plot");
        QCOMPARE(user.run(), "Mismatch");
        auto* table = user.find<DiffTable>("diff");
        auto* plot = user.find<QCustomPlot>("linePlot");
        EVENTUALLY(plot->graphCount() == 3);
        QVERIFY(plot->graph(0)->dataCount() < 2000);
        QCOMPARE(plot->graph(1)->dataMainKey(0), 300123);
        QCOMPARE(plot->graph(2)->dataMainKey(0), 777777);
        plot->replot();
        QTest::mouseClick(plot, Qt::LeftButton, {}, {qRound(plot->xAxis->coordToPixel(777777)), plot->height() / 3});
        QCOMPARE(table->current(), 777777U);
        plot->xAxis->setRange(300120, 300126);
        EVENTUALLY(plot->graph(0)->dataCount() == 8);
        QCOMPARE(plot->graph(0)->dataMainValue(3), 101);

        user.showTab("Map");
        auto* map = static_cast<HeatMap*>(user.find("heatMap"));
        EVENTUALLY(!map->image().isNull());
        QVERIFY(map->image().width() < 1000);
        QTest::mouseClick(map, Qt::LeftButton, {}, map->pointOf(500, 500).toPoint());
        QVERIFY(*table->current() / 1000 > 480 && *table->current() / 1000 < 520);
        QCOMPARE(map->image().pixel(123 * map->image().width() / 1000, 300 * map->image().height() / 1000), 0xffff2030);
        QCOMPARE(map->image().pixel(777 * map->image().width() / 1000, 777 * map->image().height() / 1000), 0xffff00ff);

        user.showTab("Histogram");
        user.choose("series", "Difference");
        auto* histogram = user.find<QCustomPlot>("histogram");
        EVENTUALLY(histogram->plottableCount() == 1);
        QCOMPARE(histogram->plottable(0)->interface1D()->dataMainValue(0), 999998);
        QCOMPARE(histogram->plottable(0)->interface1D()->dataMainValue(1), 1);
        QCOMPARE(histogram->xAxis->label(), "and 1 NaN or infinite");
    }

    void oneLaneOfAVectorIsPlottedAloneAndTheSelectionIsMarked() {
        const QTemporaryDir folder;
        putFile(folder.filePath("k.cl"),
                "kernel void k(global int3 *c) { int i = get_global_id(0); c[i] = (int3)(7, i, i == 5); }");
        putFile(folder.filePath("k.json"),
                R"({"format": 1, "source": "k.cl", "steps": [{"launch": "k", "global": [12]}],
            "buffers": [{"name": "c", "type": "int3", "count": 12, "shape": [3, 4], "expect": "i % 3 == 0 ? 7 : i % 3 == 1 ? i / 3 : 0"}]})");
        WindowDriver user;
        QVERIFY(user.window.open(folder.filePath("k.json")));
        user.showTab("Plot");
        QCOMPARE(user.run(), "Mismatch");
        auto* plot = user.find<QCustomPlot>("linePlot");
        EVENTUALLY(plot->graphCount() == 3 && plot->graph(0)->dataCount() == 36);
        user.choose("lane", ".s1");
        EVENTUALLY(plot->graphCount() == 3 && plot->graph(0)->dataCount() == 12);
        QCOMPARE(plot->graph(0)->dataMainKey(11), 34);
        QCOMPARE(plot->graph(0)->dataMainValue(11), 11);
        QCOMPARE(plot->graph(1)->dataCount(), 0);
        user.choose("lane", ".s2");
        EVENTUALLY(plot->graphCount() == 3 && plot->graph(1)->dataCount() == 1);
        QCOMPARE(plot->graph(1)->dataMainKey(0), 17);

        user.showTab("Histogram");
        auto* histogram = user.find<QCustomPlot>("histogram");
        EVENTUALLY(histogram->plottableCount() == 1);
        QCOMPARE(histogram->plottable(0)->interface1D()->dataCount(), 2);
        QCOMPARE(histogram->plottable(0)->interface1D()->dataMainValue(0), 11);

        user.showTab("Map");
        auto* map = static_cast<HeatMap*>(user.find("heatMap"));
        EVENTUALLY(!map->image().isNull());
        const auto isFramed = [&] {
            const QImage edge = map->grab(QRect(map->pointOf(1.5, 3).toPoint() - QPoint(2, 0), QSize(5, 1))).toImage();
            return std::ranges::any_of(std::array{0, 1, 2, 3, 4},
                                       [&](int x) { return edge.pixel(x, 0) == 0xffffffff; });
        };
        QVERIFY(!isFramed());
        QTest::mouseClick(map, Qt::LeftButton, {}, map->pointOf(1.5, 3.5).toPoint());
        QCOMPARE(user.find<DiffTable>("diff")->current(), 23U);
        QVERIFY(isFramed());
    }

    void pinsMarksChangesAndExports() {
        const QTemporaryDir folder;
        WindowDriver user;
        user.replaceInSource("a[i] + b[i]", "i");
        QCOMPARE(user.run(), "Mismatch");
        user.trigger("pinResult");
        EVENTUALLY(user.text("verdict") == "Out of date");
        user.answerWithFile(folder.filePath("pinned.json"));
        user.trigger("save");
        QVERIFY(user.window.open(folder.filePath("pinned.json")));
        QCOMPARE(user.run(), "Passed");

        user.replaceInSource("= i;", "= i == 255 ? -1 : i;");
        QCOMPARE(user.run(), "Mismatch");
        auto* table = user.find<DiffTable>("diff");
        EVENTUALLY(user.rowText("diff", table->currentIndex().row()).contains("• -1"));
        user.trigger("hexView");
        user.trigger("copyValues");
        QVERIFY2(QApplication::clipboard()->text().endsWith("\tffffffff\t000000ff\t-256\n"),
                 qPrintable(QApplication::clipboard()->text()));
        user.whenAsked<QInputDialog>([](QInputDialog* dialog) {
            dialog->setTextValue("1,500");
            dialog->accept();
        });
        user.trigger("goToIndex");
        QCOMPARE(table->current(), 1500U);
        user.answerWithFile(folder.filePath("c.csv"));
        user.trigger("saveCsv");
        EVENTUALLY(fileBytes(folder.filePath("c.csv")).count('\n') == 2049);
        QVERIFY(fileBytes(folder.filePath("c.csv")).contains(",-1,255,1\n256,"));
    }

    void comparesWithAnotherDevice() {
        WindowDriver user(Environment{{"POCL_DEVICES", "pthread pthread"}});
        user.replaceInSource("+", "-");
        user.waitForCheck();
        auto* menu = user.window.findChild<QMenu*>("runAgainst");
        emit menu->aboutToShow();
        menu->actions().front()->trigger();
        QCOMPARE(user.verdict(), "Passed");
        // PoCL 6 calls the device cpu, and PoCL 3.1 pthread.
        QVERIFY(user.text("verdictDetail").contains(QRegularExpression("match (cpu|pthread)-")));
    }
};

QTEST_MAIN(ResultsTest)
#include "results_test.moc"
