#pragma once

#include "ui/model/build_checker.h"
#include "ui/model/debug_controller.h"
#include "ui/model/run_controller.h"
#include "ui/style/theme.h"

#include <QIcon>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace clwb::ui {

/// The last run in one line, or the stage of the one under way.
class VerdictBar : public QWidget {
public:
    VerdictBar(RunController& runs, BuildChecker& checker, DebugController& debugger);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    void offerSanitize(const Report& report);
    void offerDebugging(const Report& report);
    void display(const char* iconName, QColor Colors::*color, const QString& headline, const QString& detail);

    RunController& m_runs;
    BuildChecker& m_checker;
    Progress m_progress;
    QIcon m_icon;
    QColor Colors::*m_color = &Colors::muted;
    QLabel* m_headline;
    QLabel* m_detail;
    QPushButton* m_offer = new QPushButton;
    std::string m_offeredSettings;
    QPushButton* m_debug = new QPushButton;
    std::optional<Diagnostic> m_finding; ///< what m_debug goes to, in place of a wrong value
    std::string m_wrongResult;
    std::uint64_t m_wrongScalar = 0;
    QProgressBar* m_progressBar = new QProgressBar;
};

} // namespace clwb::ui
