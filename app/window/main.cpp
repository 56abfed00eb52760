#include "core/client/runner_process.h"
#include "core/protocol/version.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("clworkbench");
    QApplication::setApplicationName("clworkbench");
    QApplication::setApplicationVersion(clwb::productVersion());

    QCommandLineParser parser;
    parser.setApplicationDescription("A workbench for OpenCL.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "An experiment (.json), a kernel (.cl) or a capture's folder to open.",
                                 "[FILE]");
    parser.process(application);

    clwb::ui::MainWindow window({{clwb::ownExecutable().replace_filename("clwb"), "serve"}});
    window.show();
    if (!parser.positionalArguments().isEmpty())
        window.open(parser.positionalArguments().front());
    QTimer::singleShot(0, &window, [&window] { window.offerRecovery(); });
    return QApplication::exec();
}
