#include "ui/model/session.h"

namespace clwb::ui {

Session::Session(const RunnerCommand& localRunner) : Workspace(localRunner) {
    QObject::connect(&checker(), &BuildChecker::runDue, &m_runs, &RunController::run);
    QObject::connect(&m_measurements, &Measurements::mustStop, &m_debugger, &DebugController::cancelRecording);
    QObject::connect(&devices(), &Devices::listed, &m_runs, [this] {
        if (!m_runs.isRunning()) // a run builds and checks by itself
            checker().check();
    });
    // Another environment puts the report out of date. Before the first run, a rescan must not trigger "run on edit".
    QObject::connect(&devices(), &Devices::rescanned, &m_runs, [this] {
        if (m_runs.report())
            jobs().announceInputs();
    });
}

} // namespace clwb::ui
