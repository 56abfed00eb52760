#pragma once

#include "ui/model/build_checker.h"
#include "ui/model/devices.h"
#include "ui/model/document.h"
#include "ui/model/job_source.h"

namespace clwb::ui {

/// The parts of a Session that editing needs: the document, the devices, and what building has found. Forms take this,
/// and so cannot start a run or read its report.
class Workspace {
public:
    Document& document() { return m_document; }
    const Experiment& experiment() const { return m_document.experiment(); }
    Devices& devices() { return m_devices; }
    JobSource& jobs() { return m_jobs; }
    BuildChecker& checker() { return m_checker; }
    const BuildChecker& checker() const { return m_checker; }

protected:
    explicit Workspace(const RunnerCommand& localRunner) : m_devices(m_document, localRunner) {}

private:
    Document m_document;
    Devices m_devices;
    JobSource m_jobs{m_document, m_devices};
    BuildChecker m_checker{m_document, m_devices, m_jobs};
};

} // namespace clwb::ui
