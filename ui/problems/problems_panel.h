#pragma once

#include "ui/model/session.h"

#include <QWidget>

namespace clwb::ui {

/// The errors and warnings of the source, the forms and the last run.
class ProblemsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ProblemsPanel(Session& session);

signals:
    void activated(const clwb::Diagnostic& diagnostic);
};

} // namespace clwb::ui
