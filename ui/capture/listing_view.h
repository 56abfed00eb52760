#pragma once

#include "ui/capture/capture_timeline.h"
#include "ui/capture/kernel_totals_view.h"
#include "ui/model/captured_calls_model.h"

#include <QPushButton>
#include <QTabWidget>

namespace clwb::ui {

/// A capture's timeline, kernels, launches and transfers, which follow each other's selection.
class ListingView : public QSplitter {
    Q_OBJECT

public:
    ListingView();

    void setListing(std::shared_ptr<const IndexedListing> indexed);
    /// Selects a command and scrolls to it, even if another kernel is chosen.
    void select(CaptureTimeline::Place place);

signals:
    /// The user wants this launch in the Workbench. It is an index into the listing's launches.
    void launchActivated(std::size_t index);

private:
    QWidget* makeTimeline();
    QWidget* makeLaunches();
    std::optional<CaptureTimeline::Place> selected() const;
    void fitKernelColumn();
    void showKernel();
    void showSelection(bool reveals);
    void activate();

    std::shared_ptr<const IndexedListing> m_indexed = std::make_shared<IndexedListing>();
    CaptureTimeline* m_timeline = new CaptureTimeline;
    KernelTotalsView* m_kernels = new KernelTotalsView;
    CapturedCallsModel* m_launchRows = new CapturedCallsModel(CapturedCallsModel::List::Launches, this);
    CapturedCallsModel* m_transferRows = new CapturedCallsModel(CapturedCallsModel::List::Transfers, this);
    LongListView* m_launches = new LongListView("capturedLaunches", tr("Launches"), m_launchRows);
    LongListView* m_transfers = new LongListView("capturedTransfers", tr("Transfers"), m_transferRows);
    QTabWidget* m_tabs = new QTabWidget;
    QLabel* m_details = makeLabel({}, LabelRole::Hint);
    QPushButton* m_open = new QPushButton;
    QToolButton* m_zoom =
        makeButton("zoomToCall", "zoom-in", tr("Zoom to it"), tr("Show the selected row in the timeline"));
};

} // namespace clwb::ui
