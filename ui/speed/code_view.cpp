#include "ui/speed/code_view.h"

#include "core/report/verdict.h"
#include "ui/model/strings.h"

#include <QScrollBar>

namespace clwb::ui {

CodeView::CodeView(BuildChecker& checker) {
    QPlainTextEdit* log = makeLog("compiledCode", tr("Compiled code"));
    log->setPlaceholderText(tr("Asking the driver…"));
    makeColumn(this, false)->addWidget(log);
    const auto show = [log](const CodeReply& reply) {
        if (reply.status == Status::Cancelled)
            return;
        log->setPlaceholderText(tr("The compiled code appears here once the source builds."));
        if (const QString text = reply.code ? qt(codeText(*reply.code)) : ""; text != log->toPlainText()) {
            const int position = log->verticalScrollBar()->value();
            log->setPlainText(text);
            log->verticalScrollBar()->setValue(position);
        }
    };
    // A build's duration identifies it: the runner reports the same duration for as long as it reuses that build.
    const auto ask = [&checker, show, asked = std::make_shared<std::int64_t>(-1)] {
        const std::int64_t build = checker.build() ? checker.build()->durationNs : 0;
        if (std::exchange(*asked, build) != build)
            checker.compile(show);
    };
    connect(&checker, &BuildChecker::checked, this, whenVisible(this, ask));
    ask();
}

} // namespace clwb::ui
