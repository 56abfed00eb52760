#pragma once

#include "ui/model/run_controller.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

/// Every result of the last run on a line of its own, so that snapshots can be read side by side.
class SumsView : public ListView {
public:
    explicit SumsView(RunController& runs);

    /// The result on this row, as an index into the report's results.
    static int resultAt(const QModelIndex& index) { return index.data(Qt::UserRole).toInt(); }
};

QIcon iconOf(const Result& result, bool isOutOfDate);

} // namespace clwb::ui
