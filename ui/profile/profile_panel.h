#pragma once

#include "ui/model/profile_controller.h"
#include "ui/model/profile_model.h"
#include "ui/model/table_model.h"
#include "ui/style/task_bar.h"

#include <QComboBox>
#include <QSortFilterProxyModel>
#include <QSpinBox>

namespace clwb::ui {

class EditorPanel;
class LaunchChooser;
class RequestView;

/// What each line of a launch costs, with the findings and a drawing of the selected line's addresses.
class ProfilePanel : public QWidget {
public:
    ProfilePanel(ProfileController& profiler, Document& document, EditorPanel& editor);

    /// Profiles the launch that is chosen, under the model that is set.
    void start();

private:
    QWidget* makeModelFields();
    QWidget* makeDetails();
    void showState();
    void showProfile();
    void offerSorting();
    /// Null unless a line is selected.
    const LineProfile* selectedLine() const;
    void selectLine(const std::string& file, int line);
    void showSelectedLine();
    void showSelectedAccess();
    void revealSelectedLine();

    ProfileController& m_profiler;
    EditorPanel& m_editor;
    TaskBar* m_task = new TaskBar("profileStart", tr("Profile"));
    LaunchChooser* m_launch;
    QSpinBox* m_lanes = new QSpinBox; ///< 0 stands for the device's own number
    QSpinBox* m_sectorBytes = new QSpinBox;
    QSpinBox* m_banks = new QSpinBox;
    QSpinBox* m_bankBytes = new QSpinBox;
    ProfileModel* m_lines = new ProfileModel(this);
    QSortFilterProxyModel* m_sortedLines;
    ListView* m_table = new ListView("profileTable", tr("What each line costs"));
    TableModel* m_findings = new TableModel({tr("Finding")}, this);
    QTableView* m_findingList = makeWrappingTable("profileFindings", tr("Findings"), m_findings, 0);
    QWidget* m_details = nullptr;
    QComboBox* m_access = new QComboBox;
    RequestView* m_request;
    QLabel* m_note = makeLabel({}, LabelRole::Hint);
};

} // namespace clwb::ui
