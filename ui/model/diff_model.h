#pragma once

#include "core/report/overview.h"
#include "ui/model/run_controller.h"

#include <QAbstractTableModel>

namespace clwb::ui {

/// The few rows of a result that are on the screen. Values are fetched from the runner a page at a time, so neither
/// this model nor its view grows with the buffer.
class DiffModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Role {
        IsMismatchRole = Qt::UserRole, ///< whether the row's value differs from the expected one
        IsInputRole,                   ///< whether the column holds the index or an input
    };

    DiffModel(RunController& runs, QObject* parent);

    /// Chooses the result to show: an index into Report::arrays(), or nothing.
    void setResult(std::optional<std::size_t> index);
    const Result& result() const { return m_result; }
    std::size_t resultIndex() const { return m_index; }
    /// Whether it is a buffer as it was before the steps.
    bool showsInput() const { return m_showsInput; }
    /// Shows the values' bits in hexadecimal.
    void setHex(bool hex);
    QString valueText(ScalarKind kind, const Number& value) const;
    /// The device's value, the host's or their difference. Empty if there is none.
    QString seriesText(ScalarKind kind, const PageRow& row, Series series) const;

    /// Shows `rows` scalars from `first` on, or as near to that as the result allows.
    void setWindow(std::uint64_t first, int rows);
    std::uint64_t first() const { return m_first; }

    /// Whether the runner is gone, which leaves only the values that the report holds.
    bool lostValues() const { return m_lostValues; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void pageArrived();

private:
    std::optional<PageRow> rowAt(std::uint64_t index) const;
    QString textOf(const PageRow& row, std::size_t column) const;
    void fetchMissing();
    void announceRows();

    RunController& m_runs;
    std::size_t m_index = 0;
    Result m_result;
    QStringList m_headers;
    std::uint64_t m_first = 0;
    int m_rows = 0;
    std::map<std::uint64_t, Page> m_pages;
    std::uint64_t m_generation = 0;
    bool m_lostValues = false;
    bool m_isHex = false;
    bool m_showsInput = false;
};

} // namespace clwb::ui
