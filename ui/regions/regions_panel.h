#pragma once

#include "ui/forms/list_panel.h"
#include "ui/model/run_controller.h"
#include "ui/regions/region_bar.h"

#include <QDoubleSpinBox>
#include <QPushButton>

namespace clwb::ui {

/// A bar for each buffer, and the numbers of the selected region.
class RegionsPanel : public SetupPanel {
public:
    RegionsPanel(Workspace& workspace, RunController& runs);

    bool reveal(const std::string& pointer, const std::function<void()>& show) override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeDetails();
    RegionBar* makeBar();
    const PlannedBuffer* planned(const std::string& name) const;
    const PlannedBuffer* selectedRegion() const;
    std::uint64_t stepOf(const PlannedBuffer& buffer) const;

    void refresh();
    void showBars();
    void showDetails();
    void select(const std::string& name);
    void add(const std::string& parent, ElementRange range);
    void addHalf();
    void move(const std::string& name, ElementRange range);
    void moveToTyped();
    void remove(const std::string& name);
    void runOnRegion();
    void split();
    /// Makes an edit that needs the kernels' signatures. Returns false if the edit was refused.
    bool attempt(const QString& label, const Document::Change& change);
    const PlannedBuffer& selectedRoot() const;

    Workspace& m_workspace;
    RunController& m_runs;
    std::optional<Plan> m_plan;
    std::string m_selected; ///< a region, or a whole buffer
    std::vector<RegionBar*> m_bars;
    QVBoxLayout* m_barColumn = new QVBoxLayout;
    QCheckBox* m_snap = new QCheckBox;
    QPushButton* m_whole = new QPushButton(tr("Back to whole buffers"));
    QToolButton* m_add = nullptr;
    QToolButton* m_remove = nullptr;
    QToolButton* m_split = nullptr;
    QWidget* m_details = nullptr;
    QLabel* m_title = makeLabel({}, LabelRole::Heading);
    QLabel* m_extent = makeLabel({}, LabelRole::Hint);
    QLabel* m_use = makeLabel({}, LabelRole::Hint);
    QLabel* m_message = makeLabel({}, LabelRole::Warning);
    QDoubleSpinBox* m_first = new QDoubleSpinBox;
    QDoubleSpinBox* m_count = new QDoubleSpinBox;
};

} // namespace clwb::ui
