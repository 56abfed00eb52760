#pragma once

#include "ui/model/build_checker.h"
#include "ui/model/debug_controller.h"
#include "ui/model/document.h"

#include <QWidget>

namespace clwb::ui {

/// The errors and warnings of the source, the forms and the last run.
class ProblemsPanel : public QWidget {
    Q_OBJECT

public:
    ProblemsPanel(BuildChecker& checker, Document& document, DebugController& debugger);

signals:
    void activated(const clwb::Diagnostic& diagnostic);
};

} // namespace clwb::ui
