#pragma once

#include "ui/model/history_keeper.h"
#include "ui/model/measurements.h"
#include "ui/model/table_model.h"
#include "ui/model/workspace.h"
#include "ui/style/widgets.h"

#include <QSplitter>

namespace clwb::ui {

/// The document's past runs. One selected run is compared with the run before it, and two with each other.
class HistoryPanel : public QSplitter {
public:
    HistoryPanel(Workspace& workspace, Measurements& measurements, HistoryKeeper& keeper);

    void restoreSelected();

private:
    void reload();
    void showComparison();
    void profileSelected();
    std::vector<std::size_t> selection() const;

    Workspace& m_workspace;
    Measurements& m_measurements;
    HistoryKeeper& m_keeper;
    std::map<std::filesystem::path, HistoryEntry> m_loaded;
    std::vector<const HistoryEntry*> m_rows;
    TableModel* m_model = new TableModel({tr("When"), tr("Verdict"), tr("Kernel"), tr("Device")}, this);
    ListView* m_list = new ListView("history", tr("Past runs"));
    QLabel* m_comparison = makeLabel({}, LabelRole::Hint);
    QPlainTextEdit* m_differences = makeLog("historyDiff", tr("What differs"));
    QToolButton* m_compare;
    QToolButton* m_restore;
};

} // namespace clwb::ui
