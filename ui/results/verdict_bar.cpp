#include "ui/results/verdict_bar.h"

#include "core/report/value_names.h"
#include "core/report/verdict.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QPainter>
#include <utility>

namespace clwb::ui {
namespace {

constexpr int iconSize = 18;
constexpr int margin = 12;

std::pair<const char*, QColor Colors::*> lookOf(Status status) {
    switch (status) {
    case Status::Passed:
        return {"check-circle-fill", &Colors::good};
    case Status::Unverified:
        return {"question-circle-fill", &Colors::warning};
    case Status::Cancelled:
        return {"stop-circle-fill", &Colors::muted};
    default:
        return {"x-circle-fill", &Colors::bad};
    }
}

} // namespace

VerdictBar::VerdictBar(RunController& runs, BuildChecker& checker, DebugController& debugger)
    : m_runs(runs), m_checker(checker), m_headline(makeLabel({}, LabelRole::Heading)), m_detail(makeLabel()) {
    m_headline->setObjectName("verdict");
    m_headline->setWordWrap(false);
    m_headline->setMinimumWidth(0);
    m_detail->setObjectName("verdictDetail");
    m_detail->setWordWrap(true);
    m_detail->setMinimumWidth(1);
    m_detail->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_progressBar->setAccessibleName(tr("Progress"));
    m_progressBar->setTextVisible(false);
    m_progressBar->setFixedSize(140, 6);
    m_offer->setObjectName("verdictOffer");
    m_offer->setIcon(icon("shield-check"));
    m_offer->setToolTip(tr("Run with checks that point at invalid accesses, races and undefined values"));
    connect(m_offer, &QPushButton::clicked, this, [this] {
        m_runs.sanitize(m_runs.isOnOclgrind() ? SanitizeMethod::Oclgrind : SanitizeMethod::Instrumented,
                        m_offeredSettings);
    });
    m_debug->setObjectName("verdictDebug");
    m_debug->setIcon(icon("bug"));
    m_debug->setText(tr("Debug this"));
    connect(m_debug, &QPushButton::clicked, this, [this, &debugger] {
        if (m_finding)
            debugger.debugFinding(*m_finding);
        else
            debugger.debugValue(m_wrongResult, m_wrongScalar);
    });
    QHBoxLayout* row = makeRow({m_headline, m_detail, m_debug, m_offer, m_progressBar});
    row->setStretch(1, 1);
    row->setSpacing(10);
    row->setContentsMargins(margin + iconSize + 8, 10, margin, 10);
    setLayout(row);

    connect(&runs, &RunController::progressed, this, [this](const Progress& progress) {
        const Progress before = std::exchange(m_progress, progress);
        if (progress.pass.empty() && progress.stage == before.stage)
            m_progress.pass = before.pass;
        refresh();
    });
    connect(&runs, &RunController::stateChanged, this, [this] {
        m_progress = {"starting"};
        refresh();
    });
    connect(&runs, &RunController::reportChanged, this, &VerdictBar::refresh);
    connect(&runs, &RunController::timingChanged, this, &VerdictBar::refresh);
    connect(&runs, &RunController::outOfDateChanged, this, &VerdictBar::refresh);
    connect(&checker, &BuildChecker::checked, this, &VerdictBar::refresh);
    refresh();
}

void VerdictBar::refresh() {
    constexpr int steps = 1000;
    m_progressBar->setVisible(m_runs.isRunning());
    m_offer->hide();
    m_debug->hide();
    if (m_runs.isRunning()) {
        m_progressBar->setRange(0, m_progress.fraction ? steps : 0);
        m_progressBar->setValue(static_cast<int>(m_progress.fraction.value_or(0) * steps));
        return display("hourglass-split", &Colors::accent, tr("Running"),
                       qt(m_progress.stage + (m_progress.pass.empty() ? "" : ", " + m_progress.pass)) + "…");
    }
    const std::optional<Report>& report = m_runs.report();
    if (!report) {
        const auto& problems = m_checker.problems();
        if (const auto error = std::ranges::find(problems, Severity::Error, &Diagnostic::severity);
            error != problems.end())
            return display("exclamation-triangle-fill", &Colors::warning, tr("Not ready"), qt(error->message));
        return display("play-circle", &Colors::muted, tr("Ready"),
                       tr("Press F5 to run the kernel and check it against the host."));
    }
    const Verdict verdict = verdictOf(*report);
    if (m_runs.isOutOfDate())
        return display("clock-history", &Colors::muted, tr("Out of date"),
                       tr("Press F5 to run again. Before the edit: %1").arg(qt(lowered(verdict.headline))));
    offerSanitize(*report);
    offerDebugging(*report);
    const auto [iconName, color] = lookOf(report->status);
    const std::optional<SpeedUp>& speedUp = m_runs.speedUp();
    display(iconName, color, qt(verdict.headline),
            qt(verdict.detail) + (report->timingIsPending && m_runs.isTiming() ? tr(" · timing…")
                                  : speedUp && speedUp->isKnown ? " · " + qt(speedUp->text("the last run"))
                                                                : ""));
}

void VerdictBar::offerSanitize(const Report& report) {
    const auto tooLarge = std::ranges::find(report.diagnostics, Code::TooLarge, &Diagnostic::code);
    m_offeredSettings = tooLarge == report.diagnostics.end() ? "" : tooLarge->detail;
    const bool isSuspect = report.status == Status::Crashed || report.status == Status::Mismatch ||
                           report.status == Status::KernelFault || report.status == Status::DriverError;
    m_offer->setText(m_offeredSettings.empty() ? tr("Sanitize") : tr("Sanitize with %1").arg(qt(m_offeredSettings)));
    m_offer->setVisible(report.sanitized ? !m_offeredSettings.empty() : isSuspect);
}

void VerdictBar::offerDebugging(const Report& report) {
    m_finding.reset();
    for (const Diagnostic& diagnostic : report.diagnostics) {
        if (report.status != Status::KernelFault || diagnostic.severity != Severity::Error ||
            !DebugController::canDebug(diagnostic))
            continue;
        m_finding = diagnostic;
        m_debug->setToolTip(
            plainTip(tr("Step through the work-item of the finding at %1").arg(qt(diagnostic.place()))));
        return m_debug->show();
    }
    for (const Result& result : report.results) {
        if (report.status != Status::Mismatch || !result.firstMismatch)
            continue;
        m_wrongResult = result.name;
        m_wrongScalar = result.firstMismatch->index;
        m_debug->setToolTip(
            plainTip(tr("Step through the work-item that wrote %1").arg(qt(valueName(result, m_wrongScalar)))));
        return m_debug->show();
    }
}

void VerdictBar::display(const char* iconName, QColor Colors::*color, const QString& headline, const QString& detail) {
    constexpr int longestDetail = 400; // Problems has the rest
    m_icon = icon(iconName, color);
    m_color = color;
    m_headline->setText(headline);
    m_detail->setText(detail.size() > longestDetail ? detail.left(longestDetail) + "…" : detail);
    update();
}

void VerdictBar::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), tint(colors().*m_color));
    painter.fillRect(0, 0, 3, height(), colors().*m_color);
    m_icon.paint(&painter, margin, (height() - iconSize) / 2, iconSize, iconSize);
}

} // namespace clwb::ui
