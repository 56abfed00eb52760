#include "ui/problems/log_panels.h"

#include "core/base/wording.h"
#include "ui/model/build_checker.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QPlainTextEdit>

namespace clwb::ui {
namespace {

void setLog(QPlainTextEdit* log, const std::string& text, const QString& placeholder) {
    log->setPlaceholderText(placeholder);
    log->viewport()->update();
    if (log->toPlainText() != qt(text))
        log->setPlainText(qt(text));
}

} // namespace

QWidget* makeOutputPanel(RunController& runs) {
    QPlainTextEdit* log = makeLog("output", QObject::tr("Output"));
    const auto refresh = [log, &runs] {
        setLog(log, runs.report() ? runs.report()->output : "",
               QObject::tr("What a kernel or a reference prints appears here."));
    };
    QObject::connect(&runs, &RunController::reportChanged, log, refresh);
    refresh();
    return log;
}

QWidget* makeBuildLogPanel(BuildChecker& checker) {
    QPlainTextEdit* log = makeLog("buildLog", QObject::tr("Build log"));
    const auto refresh = [log, &checker] {
        const auto& build = checker.build();
        setLog(log, build ? build->log : "",
               build ? QObject::tr("The driver built the source in %1, and its log is empty.")
                           .arg(qt(durationText(static_cast<double>(build->durationNs))))
                     : QObject::tr("The driver's own log appears here after a build."));
    };
    QObject::connect(&checker, &BuildChecker::checked, log, refresh);
    refresh();
    return log;
}

} // namespace clwb::ui
