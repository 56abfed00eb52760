#include "core/base/wording.h"
#include "tests/ui/window_driver.h"
#include "ui/model/strings.h"
#include "ui/plots/picture_view.h"
#include "ui/results/diff_table.h"
#include "ui/style/plot.h"
#include "ui/style/theme.h"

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

        user.showTab("Picture");
        auto* map = static_cast<PictureView*>(user.find("picture"));
        EVENTUALLY(!map->image("Output").isNull());
        QVERIFY(map->image("Output").width() < 1000);
        QTest::mouseClick(map, Qt::LeftButton, {}, map->pointOf("Output", 500, 500).toPoint());
        QVERIFY(*table->current() / 1000 > 480 && *table->current() / 1000 < 520);
        const QImage difference = map->image("Difference");
        QCOMPARE(difference.pixel(123 * difference.width() / 1000, 300 * difference.height() / 1000), 0xffe5281f);
        QCOMPARE(map->image("Output").pixel(777 * map->image("Output").width() / 1000,
                                            777 * map->image("Output").height() / 1000),
                 0xffff00ff);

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
        user.choose("lane", ".y");
        EVENTUALLY(plot->graphCount() == 3 && plot->graph(0)->dataCount() == 12);
        QCOMPARE(plot->graph(0)->dataMainKey(11), 34);
        QCOMPARE(plot->graph(0)->dataMainValue(11), 11);
        QCOMPARE(plot->graph(1)->dataCount(), 0);
        user.choose("lane", ".z");
        EVENTUALLY(plot->graphCount() == 3 && plot->graph(1)->dataCount() == 1);
        QCOMPARE(plot->graph(1)->dataMainKey(0), 17);

        user.showTab("Histogram");
        auto* histogram = user.find<QCustomPlot>("histogram");
        EVENTUALLY(histogram->plottableCount() == 1);
        QCOMPARE(histogram->plottable(0)->interface1D()->dataCount(), 2);
        QCOMPARE(histogram->plottable(0)->interface1D()->dataMainValue(0), 11);

        user.showTab("Picture");
        auto* map = static_cast<PictureView*>(user.find("picture"));
        EVENTUALLY(!map->image("Output").isNull());
        const auto isFramed = [&] {
            const QImage edge =
                map->grab(QRect(map->pointOf("Output", 1.5, 3).toPoint() - QPoint(2, 0), QSize(5, 1))).toImage();
            return std::ranges::any_of(std::array{0, 1, 2, 3, 4},
                                       [&](int x) { return edge.pixel(x, 0) == 0xffffffff; });
        };
        QVERIFY(!isFramed());
        QTest::mouseClick(map, Qt::LeftButton, {}, map->pointOf("Output", 1.5, 3.5).toPoint());
        QCOMPARE(user.find<DiffTable>("diff")->current(), 23U);
        QVERIFY(isFramed());
    }

    void picturesStandSideBySideAndReadOutAPixel() {
        const QTemporaryDir folder;
        putFile(folder.filePath("k.cl"), R"(kernel void k(read_only image2d_t in, write_only image2d_t out) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imageui(out, at, read_imageui(in, at) - (uint4)(0, at.x == 36 && at.y == 2, 0, 0)); })");
        putFile(folder.filePath("k.json"), R"({"format": 1, "source": "k.cl",
            "steps": [{"launch": "k", "global": [64, 16], "local": [8, 4]}], "buffers": [
            {"name": "in", "image": {"width": 64, "height": 16, "order": "RGBA", "channel_type": "UNSIGNED_INT8"}, "fill": "10 + i % 4"},
            {"name": "out", "image": {"width": 64, "height": 16, "order": "RGBA", "channel_type": "UNSIGNED_INT8"}, "expect": "in[i]"}]})");
        WindowDriver user;
        QVERIFY(user.window.open(folder.filePath("k.json")));
        user.trigger("inspectLayout");
        user.showTab("Picture");
        QCOMPARE(user.run(), "Mismatch");
        QVERIFY2(user.text("verdictDetail").contains("out(36, 2).g is 10, not 11"),
                 qPrintable(user.text("verdictDetail")));
        QCOMPARE(user.rowText("diff", user.find<DiffTable>("diff")->currentIndex().row())[0], "(36, 2).g");
        QCOMPARE(user.session().runs().report()->results.back().groupShape, std::vector<std::uint64_t>({4, 8}));
        auto* picture = static_cast<PictureView*>(user.find("picture"));
        EVENTUALLY(!picture->image("Difference").isNull());
        QCOMPARE(picture->image("Input").pixel(0, 0), qRgb(10, 11, 12));
        const QColor below = picture->image("Difference").pixel(36, 2), zero = picture->image("Difference").pixel(0, 0);
        QVERIFY(below.blue() > below.red() + 100 && zero.saturation() < 70);
        EVENTUALLY(picture->caption("Difference") == "Difference: 0, -1, 0, 0");

        QMouseEvent hover(QEvent::MouseMove, picture->pointOf("Input", 5.5, 7.5), QPointF(), Qt::NoButton, Qt::NoButton,
                          Qt::NoModifier);
        QApplication::sendEvent(picture, &hover);
        EVENTUALLY(picture->caption("Output") == "Output: 10, 11, 12, 13");
        QCOMPARE(user.text("picturePlace"), "out(7, 5)");
        const auto widthOf = [&](const char* pane) {
            return picture->pointOf(pane, 0, 64).x() - picture->pointOf(pane, 0, 0).x();
        };
        const double before = widthOf("Input");
        QTest::keyClick(picture, Qt::Key_Plus);
        QCOMPARE(widthOf("Input"), 2 * before);
        QCOMPARE(widthOf("Expected"), 2 * before);
        user.type("pictureHigh", "10");
        EVENTUALLY(picture->image("Output").pixel(0, 0) == qRgb(255, 255, 255));

        user.choose("resultChooser", "in: input");
        EVENTUALLY(user.rowText("diff", 1) == QStringList({"(0, 0).g", "11"}));
        QVERIFY(!user.window.findChild<QAction*>("pinResult")->isEnabled());
    }

    void aMatrixIsAGridAndAStructIsARow() {
        const QTemporaryDir folder;
        putFile(folder.filePath("k.cl"), R"(typedef struct { float x, y; } P;
            kernel void k(global int *C, global P *p) { int i = get_global_id(0); C[i] = i + (i == 3004); p[i].x = i; p[i].y = -i; })");
        putFile(folder.filePath("k.json"),
                R"({"format": 1, "source": "k.cl", "steps": [{"launch": "k", "global": [100000]}],
            "buffers": [{"name": "C", "type": "int", "shape": [100, 1000], "expect": "i"},
                        {"name": "p", "struct": "P", "count": 100000}]})");
        WindowDriver user;
        QVERIFY(user.window.open(folder.filePath("k.json")));
        QCOMPARE(user.run(), "Mismatch");
        QVERIFY(user.text("verdictDetail").contains("C[3, 4] is 3005, not 3004"));
        user.choose("resultView", "Grid");
        user.testModels();
        auto* grid = user.find<QTableView>("valueGrid");
        EVENTUALLY(grid->currentIndex().data() == "3005");
        QVERIFY(grid->currentIndex().data(DiffModel::IsMismatchRole).toBool());
        user.whenAsked<QInputDialog>([](QInputDialog* dialog) {
            dialog->setTextValue("70, 900");
            dialog->accept();
        });
        user.trigger("goToIndex");
        QTest::keyClick(grid, Qt::Key_Down);
        EVENTUALLY(grid->currentIndex().data() == "71900");
        QCOMPARE(grid->model()->headerData(grid->currentIndex().column(), Qt::Horizontal), "900");

        user.choose("resultChooser", "p.x: not compared");
        EVENTUALLY(user.rowText("valueGrid", 2) == QStringList({"2", "-2"}));
        QCOMPARE(grid->model()->headerData(1, Qt::Horizontal), ".y");
        user.showTab("Scatter");
        auto* scatter = user.find<QCustomPlot>("scatter");
        EVENTUALLY(scatter->plottableCount() == 2);
        QCOMPARE(scatter->plottable(0)->interface1D()->dataMainValue(7), -7);
        QCOMPARE(scatter->xAxis->label(), "a sample of 32,768 of 100,000");
        user.choose("resultView", "Table");
        EVENTUALLY(user.rowText("diff", 2).value(0) == "p[2].x");
    }

    void aSliderGoesThroughALoopsSnapshotsAndTheLoopShowsItsTotal() {
        const QTemporaryDir folder;
        putFile(folder.filePath("k.cl"), "kernel void k(global float2 *p) { p[get_global_id(0)] += (float2)(1, 2); }");
        putFile(folder.filePath("k.json"), R"({"format": 1, "source": "k.cl",
            "buffers": [{"name": "p", "type": "float2", "count": 8, "fill": 0}],
            "steps": [{"repeat": 40, "steps": [{"launch": "k", "global": [8]}, {"snapshot": "p", "as": "path", "every": 10}]}]})");
        WindowDriver user;
        QVERIFY(user.window.open(folder.filePath("k.json")));
        QCOMPARE(user.run(), "Unverified");
        const KernelTiming& timing = user.session().runs().report()->kernels.front();
        QCOMPARE(user.rowNamed("timings", "launch k")[1],
                 qt(durationText(40.0 * static_cast<double>(*timing.medianNs))));
        user.choose("resultView", "Table");
        user.choose("resultChooser", "path: not compared");
        user.showTab("Scatter");
        auto* scatter = user.find<QCustomPlot>("scatter");
        const auto height = [&] {
            return scatter->plottableCount() > 0 ? scatter->plottable(0)->interface1D()->dataMainValue(0) : 0;
        };
        EVENTUALLY(height() == 80);
        QTest::keyClick(user.find("snapshot"), Qt::Key_Home);
        EVENTUALLY(height() == 20);
        QCOMPARE(user.text("snapshotText"), "Snapshot 1 of 4, after pass 10");
    }

    void theStripShowsHowDenseTheMismatchesAre() {
        WindowDriver user;
        const auto redPixels = [&] {
            const QImage strip = user.find("mismatchStrip")->grab().toImage();
            int count = 0;
            for (int y = 0; y < strip.height(); ++y)
                count += strip.pixel(strip.width() / 2, y) == colors().bad.rgb() ? 1 : 0;
            return count;
        };
        user.session().document().edit({}, [](Experiment& experiment) { experiment.set("N", "1000000"); });
        user.replaceInSource("b[i];", "b[i] + (i % 600 == 0);");
        QCOMPARE(user.run(), "Mismatch");
        const int sparse = redPixels();
        user.replaceInSource("600 == 0", "4 != 0");
        QCOMPARE(user.run(), "Mismatch");
        QVERIFY2(sparse > 0 && redPixels() >= 3 * sparse, qPrintable(QString::number(sparse)));
    }

    void runsOfAnotherSizeAreNotComparedInSpeed() {
        WindowDriver user;
        user.session().document().edit(
            {}, [](Experiment& experiment) { experiment.steps[0].as<LaunchStep>()->bytes = "1"; });
        QCOMPARE(user.run(), "Passed");
        user.replaceInSource("a[i] + b[i]", "b[i] + a[i]");
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.session().runs().speedUp());
        user.session().document().edit({}, [](Experiment& experiment) { experiment.set("N", "1048576"); });
        QCOMPARE(user.run(), "Passed");
        QVERIFY(!user.session().runs().speedUp());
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
