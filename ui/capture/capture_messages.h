#pragma once

#include "ui/model/capture_controller.h"
#include "ui/model/captured_calls_model.h"
#include "ui/style/badge_tabs.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

/// Tabs with the end of an application's output, its failed OpenCL calls and its build logs.
class CaptureMessages : public BadgeTabs {
public:
    explicit CaptureMessages(CaptureController& capture);

private:
    void addOutput(QString text);
    void showListing(const std::shared_ptr<const IndexedListing>& indexed);

    QPlainTextEdit* m_output = makeLog("captureOutput", tr("The application's output"));
    CapturedCallsModel* m_failedRows = new CapturedCallsModel(CapturedCallsModel::List::FailedCalls, this);
    LongListView* m_failed = new LongListView("failedCalls", tr("Failed calls"), m_failedRows);
    QPlainTextEdit* m_builds = makeLog("capturedBuilds", tr("Build logs"));
    std::size_t m_shownBuilds = 0;
    bool m_returnsToLineStart = false; ///< the output ended with a carriage return
};

} // namespace clwb::ui
