#pragma once

#include <QObject>

#include <memory>

namespace clwb::ui {

class Devices;
class RunController;
class RunnerThread;

/// Keeps long measurements, such as tuning, from disturbing each other and the run: starting one stops the others.
class Measurements : public QObject {
    Q_OBJECT

public:
    Measurements(Devices& devices, RunController& runs);

    /// Stops the run and any other measurement, and gives a new runner on the chosen host. The shared runner stays free
    /// for checks and keeps the last run's values. The measurement lasts until the new runner is deleted.
    std::unique_ptr<RunnerThread> begin();
    /// Stops the run and every measurement.
    void stopAll();
    bool isMeasuring() const { return m_count > 0; }

signals:
    /// Whoever has a runner from begin() must stop its measurement.
    void mustStop();
    void measuringChanged();

private:
    void addToCount(int change);

    Devices& m_devices;
    RunController& m_runs;
    int m_count = 0;
};

} // namespace clwb::ui
