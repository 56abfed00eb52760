#pragma once

#include "ui/model/indexed_listing.h"

#include <QAbstractTableModel>
#include <QIcon>

#include <functional>

namespace clwb::ui {

/// Whether a launch has an experiment, and how its replays went.
struct Keeping {
    enum class Kind { NotChosen, Pending, Impossible, Kept, KeptInDoubt };

    Kind kind = Kind::NotChosen;
    QString summary; ///< for a table's cell
    QString details; ///< whole sentences
};

Keeping keepingOf(const IndexedListing& indexed, const capturing::LogEntry& launch);
/// A few lines about a launch or a transfer.
QString capturedCallText(const capturing::Listing& listing, const capturing::LogEntry& entry);
/// The kernel's name, or the kind and size of a transfer.
QString capturedCallTitle(const capturing::Listing& listing, const capturing::LogEntry& entry);

/// A capture's launches, transfers or failed calls. A row's text is made only when it is asked for.
class CapturedCallsModel : public QAbstractTableModel {
public:
    enum class List { Launches, Transfers, FailedCalls };

    CapturedCallsModel(List list, QObject* parent);

    /// Rows that the listing has gained are added at the end, so a view keeps its selection and its scroll position.
    void setListing(std::shared_ptr<const IndexedListing> indexed);
    /// Leaves only the launches of this kernel, which is an index into the listing's names.
    void setKernel(std::optional<std::uint32_t> kernel);
    /// Sets what stands beside each launch's Keeping::summary.
    void setIcons(std::function<QIcon(Keeping::Kind)> iconOf) { m_iconOf = std::move(iconOf); }

    /// The row's place in the listing's list.
    std::size_t indexAt(int row) const;
    /// Nothing if it is left out.
    std::optional<int> rowOf(std::size_t index) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Column;

    const std::vector<Column>& columns() const;
    const std::vector<capturing::LogEntry>& entriesOf(const IndexedListing& indexed) const;
    int rowsOf(const IndexedListing& indexed) const;

    List m_list;
    std::shared_ptr<const IndexedListing> m_indexed = std::make_shared<IndexedListing>();
    std::optional<std::uint32_t> m_kernel;
    std::function<QIcon(Keeping::Kind)> m_iconOf;
};

} // namespace clwb::ui
