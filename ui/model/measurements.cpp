#include "ui/model/measurements.h"

#include "ui/model/devices.h"
#include "ui/model/run_controller.h"
#include "ui/model/runner_thread.h"

namespace clwb::ui {

Measurements::Measurements(Devices& devices, RunController& runs) : m_devices(devices), m_runs(runs) {
    connect(&runs, &RunController::aboutToStart, this, &Measurements::mustStop);
}

std::unique_ptr<RunnerThread> Measurements::begin() {
    stopAll();
    std::unique_ptr<RunnerThread> runner = m_devices.makeRunner(m_devices.host());
    connect(runner.get(), &QObject::destroyed, this, [this] { addToCount(-1); });
    addToCount(1);
    return runner;
}

void Measurements::stopAll() {
    m_runs.stop();
    emit mustStop();
}

void Measurements::addToCount(int change) {
    m_count += change;
    emit measuringChanged();
}

} // namespace clwb::ui
