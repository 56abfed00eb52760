#include "ui/capture/capture_messages.h"

#include "core/diagnostics/opencl_errors.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

namespace clwb::ui {
namespace {

QString capturedBuildText(const capturing::BuildNote& build) {
    constexpr std::size_t longestLog = 20'000;
    return QObject::tr("%1 %2\nOptions: %3\n%4%5\n")
        .arg(qt(build.call),
             build.error == 0 ? QObject::tr("succeeded")
                              : QObject::tr("failed with %1").arg(qt(openClErrorName(build.error))),
             build.options.empty() ? QObject::tr("none") : qt(build.options),
             qt(std::string_view(build.log).substr(0, longestLog)).trimmed(),
             build.log.size() > longestLog ? QObject::tr("\n[capture.json has the rest]") : QString());
}

} // namespace

CaptureMessages::CaptureMessages(CaptureController& capture) {
    constexpr int mostLines = 5000;
    setAccessibleName(tr("Messages"));
    m_output->setMaximumBlockCount(mostLines);
    m_output->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_builds->setMaximumBlockCount(mostLines);
    m_builds->setPlaceholderText(tr("The builds that failed or have a log appear here."));
    m_failed->fitColumnsTo({"000.000000 s"});
    m_failed->setEmptyText(tr("No OpenCL call has failed."));
    addTab(m_output, tr("Output"));
    addTab(m_failed, tr("Failed calls"));
    addTab(m_builds, tr("Build logs"));
    connect(&capture, &CaptureController::outputAdded, this, &CaptureMessages::addOutput);
    connect(&capture, &CaptureController::listingChanged, this, [this, &capture] { showListing(capture.shown()); });
    connect(&capture, &CaptureController::cleared, this, [this, &capture] {
        m_output->clear();
        m_output->setPlaceholderText(capture.stage() ? tr("What the application prints appears here.")
                                                     : tr("A saved capture does not hold the application's output."));
        m_builds->clear();
        m_shownBuilds = 0;
    });
    showListing(capture.shown());
}

void CaptureMessages::addOutput(QString text) {
    constexpr int longestLine = 1000;
    static const QRegularExpression terminalCodes(R"(\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b\x0c\x0e-\x1f])");
    static const QRegularExpression piece(QStringLiteral(R"(\r|\n|[^\r\n]{1,%1})").arg(longestLine));
    QScrollBar* bar = m_output->verticalScrollBar();
    const bool wasAtEnd = bar->value() == bar->maximum();
    QTextCursor cursor(m_output->document());
    cursor.movePosition(QTextCursor::End);
    cursor.beginEditBlock();
    for (const QRegularExpressionMatch& match : piece.globalMatch(text.remove(terminalCodes))) {
        const QString part = match.captured();
        if (part == "\n") {
            cursor.insertBlock();
        } else if (part != "\r") {
            if (m_returnsToLineStart) // as a progress counter does, to write over its last value
                cursor.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
            else if (cursor.positionInBlock() >= longestLine)
                cursor.insertBlock();
            cursor.insertText(part);
        }
        m_returnsToLineStart = part == "\r";
    }
    cursor.endEditBlock();
    if (wasAtEnd)
        bar->setValue(bar->maximum());
}

void CaptureMessages::showListing(const std::shared_ptr<const IndexedListing>& indexed) {
    constexpr std::size_t mostBuildsAtOnce = 500;
    const capturing::Listing& listing = indexed->listing;
    m_failedRows->setListing(indexed);
    setCount(m_failed, listing.failedCalls.size(), &Colors::warning);
    setTabIcon(indexOf(m_failed), listing.failedCalls.empty() ? QIcon() : iconOf(Severity::Warning));
    if (listing.builds.size() > m_shownBuilds + mostBuildsAtOnce) {
        m_builds->appendPlainText(tr("[capture.json has the earlier builds]\n"));
        m_shownBuilds = listing.builds.size() - mostBuildsAtOnce;
    }
    for (; m_shownBuilds < listing.builds.size(); ++m_shownBuilds)
        m_builds->appendPlainText(capturedBuildText(listing.builds[m_shownBuilds]));
    const bool hasFailedBuild = std::ranges::any_of(listing.builds, &capturing::BuildNote::error);
    setCount(m_builds, listing.builds.size());
    setTabIcon(indexOf(m_builds), hasFailedBuild ? iconOf(Severity::Error) : QIcon());
}

} // namespace clwb::ui
