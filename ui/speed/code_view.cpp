#include "ui/speed/code_view.h"

#include "core/report/verdict.h"
#include "ui/style/strings.h"

#include <QScrollBar>

namespace clwb::ui {

CodeView::CodeView(Session& session) {
    QPlainTextEdit* log = makeLog("compiledCode", tr("Compiled code"));
    log->setPlaceholderText(tr("Asking the driver…"));
    makeColumn(this, false)->addWidget(log);
    const auto show = [log](const Report& report) {
        if (report.status == Status::Cancelled)
            return;
        log->setPlaceholderText(tr("The compiled code appears here once the source builds."));
        if (const QString text = report.code ? qt(codeText(*report.code)) : ""; text != log->toPlainText()) {
            const int position = log->verticalScrollBar()->value();
            log->setPlainText(text);
            log->verticalScrollBar()->setValue(position);
        }
    };
    // A build is known by its duration, which stays the same for as long as the runner keeps it.
    const auto ask = [&session, show, asked = std::make_shared<std::int64_t>(-1)] {
        const std::int64_t build = session.build() ? session.build()->durationNs : 0;
        if (std::exchange(*asked, build) != build)
            session.compile(show);
    };
    connect(&session, &Session::checked, this, whenVisible(this, ask));
    ask();
}

} // namespace clwb::ui
