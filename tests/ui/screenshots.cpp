// Retakes the manual's pictures, into the folder that is its argument.
#include "tests/ui/window_driver.h"

using namespace clwb::ui;

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const QDir folder(QApplication::arguments().value(1));
    WindowDriver::resetSettings();
    WindowDriver user;
    const auto take = [&](const char* name) {
        QTest::qWait(300);
        if (!user.window.grab().save(folder.filePath(name)))
            throw std::runtime_error(std::string("cannot write ") + name);
    };
    user.trigger("themeLight");
    user.run();
    take("workbench.png");

    user.window.open(":/kernels/bugs/missing_barrier.json");
    user.trigger("sanitize");
    user.verdict();
    take("sanitize.png");

    user.window.open(":/kernels/bugs/wrong_tile.json");
    user.run();
    user.click("verdictDebug");
    if (!QTest::qWaitFor([&] { return user.session().debugger().canStep(); }, patienceMs))
        return 1;
    user.editor()->setCursorPosition(13, 0);
    user.trigger("runBackToCursor");
    user.clickRow("accesses", 1);
    user.trigger("goToOrigin");
    user.selectNamed("variables", "col");
    take("debug.png");

    user.window.open(":/kernels/transpose.json");
    user.trigger("startProfile");
    if (!QTest::qWaitFor([&] { return user.session().profiler().profile().has_value(); }, patienceMs))
        return 1;
    user.clickRow("profileFindings", 0);
    take("profile.png");

    const QTemporaryDir captures;
    user.trigger("capturePage");
    user.find<QLineEdit>("captureProgram")->setText("/usr/bin/python3");
    user.find<QLineEdit>("captureArguments")->setText("edges.py --side 1024 --pictures 12");
    // The picture shows the fields as they are by default, and so no folder of this machine.
    user.find<QLineEdit>("captureFolder")->setText(CLWB_SOURCE_DIR "/tests/ui");
    user.find<QLineEdit>("captureSavedIn")->setText(captures.path());
    user.click("capture");
    for (const char* field : {"captureFolder", "captureSavedIn"})
        user.find<QLineEdit>(field)->clear();
    if (!QTest::qWaitFor([&] { return user.find("deleteCapture")->isEnabled(); }, 600'000))
        return 1;
    user.clickRow("capturedLaunches", 1);
    take("capture.png");

    user.trigger("themeDark");
    user.window.open(":/kernels/matrix_product.json");
    user.trigger("startTuning");
    if (!QTest::qWaitFor([&] { return user.text("tuneState") == "Done."; }, 600'000))
        return 1;
    take("tune.png");
}
