#pragma once

#include "ui/model/indexed_listing.h"
#include "ui/timeline/time_axis_view.h"

#include <memory>

namespace clwb::ui {

/// For each of a listing's names, how many other kernels were launched before its first launch. Unlike a name's index,
/// that is the same while the application runs and in the saved capture.
std::vector<std::uint32_t> kernelRanksOf(const IndexedListing& indexed);
/// The colour of the launches of the kernel with this rank.
QColor colorOfKernel(std::uint32_t rank);

/// A lane for each of an application's queues, with its launches above its transfers. Painting takes time by the pixel,
/// and not by the command. It keeps showing everything until the user zooms or pans.
class CaptureTimeline : public TimeAxisView {
    Q_OBJECT

public:
    struct Place {
        bool isTransfer = false;
        std::size_t index = 0; ///< into the listing's launches or transfers

        bool operator==(const Place&) const = default;
    };

    CaptureTimeline();

    void setListing(std::shared_ptr<const IndexedListing> indexed);
    /// Fades all but this kernel's launches.
    void setKernel(std::optional<std::uint32_t> kernel);
    /// Frames a command until the next setListing(). If `reveals`, it pans to one that is out of sight.
    void select(std::optional<Place> place, bool reveals);
    void zoomToSelected();
    void fitAll() override;
    /// Where a command is drawn.
    QRectF boxOf(const Place& place) const;

signals:
    void clicked(clwb::ui::CaptureTimeline::Place place);
    void launchActivated();

protected:
    QString tipAt(QPoint position) const override;
    void moved() override { m_showsAll = false; }
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const capturing::LogEntry& entryAt(const Place& place) const;
    double rowHeight() const;
    double topOf(std::size_t lane) const;
    double topOf(std::size_t lane, std::size_t track) const;
    QRectF boxOf(const TimeBar& bar, double top) const;
    std::optional<Place> placeAt(QPoint position) const;
    std::size_t colorIndexOf(const TimeBar& bar, bool isTransfer) const;
    void paintBars(QPainter& painter, std::span<const TimeBar> bars, bool areTransfers, double top, bool faded) const;

    std::shared_ptr<const IndexedListing> m_indexed = std::make_shared<IndexedListing>();
    std::vector<std::size_t> m_rowsAbove{0}; ///< each lane, and the end
    std::vector<std::uint32_t> m_kernelRanks;
    std::optional<std::uint32_t> m_kernel;
    std::optional<Place> m_selected;
    QPoint m_pressedAt;
    bool m_showsAll = true;
};

} // namespace clwb::ui
