#pragma once

#include "ui/model/diff_model.h"

namespace clwb::ui {

/// The part of a result that is on the screen, as a grid. A buffer with a shape has its rows and columns. Any other has
/// a row for each element, with a column for each lane, or for each field of its struct.
class ValueGridModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// One value of one of Report::arrays().
    struct Cell {
        std::size_t array = 0;
        std::uint64_t scalar = 0;
    };

    /// The grid follows the result that `list` shows, and writes numbers as that does.
    ValueGridModel(RunController& runs, const DiffModel& list, QObject* parent);

    /// Whether a grid of this result would have more than one column.
    static bool suits(const Result& result);

    std::uint64_t totalRows() const { return m_totalRows; }
    std::uint64_t totalColumns() const { return m_totalColumns; }
    std::uint64_t firstRow() const { return m_firstRow; }
    std::uint64_t firstColumn() const { return m_firstColumn; }
    /// Shows so many rows and columns from these on, or as near to that as the result allows.
    void setWindow(std::uint64_t firstRow, std::uint64_t firstColumn, int rows, int columns);

    // These count rows and columns in the whole grid.
    Cell cellAt(std::uint64_t row, std::uint64_t column) const;
    /// Of a scalar of the list's result.
    std::pair<std::uint64_t, std::uint64_t> rowAndColumnOf(std::uint64_t scalar) const;

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_columns; }
    /// It also answers DiffModel::IsMismatchRole.
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void valuesArrived();

private:
    /// Neighbouring columns that come from one array.
    struct Band {
        std::size_t array = 0;
        Result result;
        std::uint64_t firstColumn = 0;
        std::uint64_t columns = 0;
    };

    void follow();
    const Band& bandAt(std::uint64_t column) const;
    void fetch();

    RunController& m_runs;
    const DiffModel& m_list;
    std::vector<Band> m_bands;
    std::uint64_t m_totalRows = 0, m_totalColumns = 0, m_firstRow = 0, m_firstColumn = 0;
    int m_rows = 0, m_columns = 0;
    std::map<std::pair<std::size_t, std::uint64_t>, PageRow> m_values; ///< by array and scalar
};

} // namespace clwb::ui
