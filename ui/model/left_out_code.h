#pragma once

#include "core/instrument/left_out_lines.h"
#include "core/model/job.h"

#include <QObject>

#include <memory>

namespace clwb::ui {

class BuildChecker;
class Devices;
class JobSource;
class RunnerThread;

/// Finds the branches of #if that the chosen device's compiler skips, in the background after each check. Without Clang
/// it finds none.
class LeftOutCode : public QObject {
    Q_OBJECT

public:
    LeftOutCode(Devices& devices, JobSource& jobs, BuildChecker& checker);
    ~LeftOutCode() override;

    /// For the sources as they were at the latest changed().
    const std::vector<LeftOutLines>& ranges() const { return m_ranges; }
    bool isLeftOut(const std::string& file, int line) const;

signals:
    void changed();

private:
    struct Program {
        Sources sources;
        Named<std::string> defines;
    };

    /// What the device's answers depend on.
    struct Inquiry {
        MacroQuestions questions;
        std::string host;
        std::string device;
        std::string options;

        bool operator==(const Inquiry&) const = default;
    };

    void examine();
    void examine(const Job& job);
    void preprocess();
    void take(std::vector<LeftOutLines> ranges);

    Devices& m_devices;
    JobSource& m_jobs;
    BuildChecker& m_checker;
    std::optional<Program> m_program; ///< the one that was examined last, until the next edit
    Inquiry m_answered;
    DeviceMacros m_answers;
    std::vector<LeftOutLines> m_ranges;
    std::unique_ptr<RunnerThread> m_thread; ///< it has no runner
};

} // namespace clwb::ui
