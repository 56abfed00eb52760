#include "ui/model/value_grid_model.h"

#include "core/protocol/messages.h"
#include "core/report/value_names.h"
#include "ui/model/strings.h"

#include <algorithm>

namespace clwb::ui {
namespace {

/// "p." for the field "p.x", and nothing for any other result.
std::string structPrefixOf(const Result& result) {
    return result.name.substr(0, result.name.find('.') + 1);
}

} // namespace

ValueGridModel::ValueGridModel(RunController& runs, const DiffModel& list, QObject* parent)
    : QAbstractTableModel(parent), m_runs(runs), m_list(list) {
    connect(&list, &DiffModel::modelReset, this, &ValueGridModel::follow);
    follow();
}

bool ValueGridModel::suits(const Result& result) {
    return !result.shape.empty() || result.type.lanes > 1 || !structPrefixOf(result).empty();
}

void ValueGridModel::follow() {
    beginResetModel();
    m_runs.runner().forget(RunnerThread::Lane::Grid);
    m_bands.clear();
    m_values.clear();
    m_totalColumns = m_totalRows = m_firstRow = m_firstColumn = 0;
    m_rows = m_columns = 0;
    const Result& shown = m_list.result();
    const std::string prefix = structPrefixOf(shown);
    const std::vector<Result> arrays = shown.count > 0 ? m_runs.report()->arrays() : std::vector<Result>();
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        const bool isSibling = !prefix.empty() && arrays[i].name.starts_with(prefix) &&
                               arrays[i].count == shown.count &&
                               (i >= m_runs.report()->results.size()) == m_list.showsInput();
        if (i != m_list.resultIndex() && !isSibling)
            continue;
        const std::uint64_t across = shown.shape.empty() || !prefix.empty() ? 1 : shown.shape[1];
        m_bands.push_back({i, arrays[i], m_totalColumns, across * arrays[i].type.lanes});
        m_totalColumns += m_bands.back().columns;
        m_totalRows = shown.count / across;
    }
    endResetModel();
}

const ValueGridModel::Band& ValueGridModel::bandAt(std::uint64_t column) const {
    return *(std::ranges::upper_bound(m_bands, column, {}, &Band::firstColumn) - 1);
}

ValueGridModel::Cell ValueGridModel::cellAt(std::uint64_t row, std::uint64_t column) const {
    const Band& band = bandAt(column);
    return {band.array, row * band.columns + column - band.firstColumn};
}

std::pair<std::uint64_t, std::uint64_t> ValueGridModel::rowAndColumnOf(std::uint64_t scalar) const {
    const auto band = std::ranges::find(m_bands, m_list.resultIndex(), &Band::array);
    return {scalar / band->columns, band->firstColumn + scalar % band->columns};
}

void ValueGridModel::setWindow(std::uint64_t firstRow, std::uint64_t firstColumn, int rows, int columns) {
    rows = static_cast<int>(std::min<std::uint64_t>(static_cast<std::uint64_t>(rows), m_totalRows));
    columns = static_cast<int>(std::min<std::uint64_t>(static_cast<std::uint64_t>(columns), m_totalColumns));
    const bool isResized = rows != m_rows || columns != m_columns;
    if (isResized)
        beginResetModel();
    m_firstRow = std::min(firstRow, m_totalRows - static_cast<std::uint64_t>(rows));
    m_firstColumn = std::min(firstColumn, m_totalColumns - static_cast<std::uint64_t>(columns));
    m_rows = rows;
    m_columns = columns;
    if (isResized) {
        endResetModel();
    } else if (rows > 0) {
        emit headerDataChanged(Qt::Vertical, 0, rows - 1);
        emit headerDataChanged(Qt::Horizontal, 0, columns - 1);
        emit dataChanged(index(0, 0), index(rows - 1, columns - 1));
    }
    fetch();
}

void ValueGridModel::fetch() {
    std::vector<ResultRange> ranges;
    const std::uint64_t end = m_firstColumn + static_cast<std::uint64_t>(m_columns);
    for (const Band& band : m_bands) {
        const std::uint64_t from = std::max(m_firstColumn, band.firstColumn),
                            to = std::min(end, band.firstColumn + band.columns);
        for (std::uint64_t row = m_firstRow; from < to && row < m_firstRow + static_cast<std::uint64_t>(m_rows);
             ++row) {
            const std::uint64_t first = cellAt(row, from).scalar;
            if (!ranges.empty() && ranges.back().result == band.array &&
                ranges.back().first + ranges.back().count == first && ranges.back().count < 256)
                ranges.back().count += to - from;
            else
                ranges.push_back({band.array, first, to - from});
        }
    }
    if (ranges.empty())
        return;
    m_runs.fetchPages(RunnerThread::Lane::Grid, ranges, [this, ranges](const std::vector<Page>& pages) {
        m_values.clear();
        for (std::size_t i = 0; i < pages.size(); ++i)
            for (std::uint64_t scalar = ranges[i].first; const PageRow& value : pages[i].rows)
                m_values[{ranges[i].result, scalar++}] = value;
        if (m_rows > 0)
            emit dataChanged(index(0, 0), index(m_rows - 1, m_columns - 1));
        emit valuesArrived();
    });
}

QVariant ValueGridModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    const std::uint64_t column = m_firstColumn + static_cast<std::uint64_t>(index.column());
    const Cell cell = cellAt(m_firstRow + static_cast<std::uint64_t>(index.row()), column);
    const auto found = m_values.find({cell.array, cell.scalar});
    if (found == m_values.end())
        return {};
    const PageRow& value = found->second;
    const Result& result = bandAt(column).result;
    const QString got = m_list.seriesText(result.type.scalar, value, Series::Device);
    switch (role) {
    case Qt::DisplayRole:
        return got;
    case Qt::ToolTipRole:
        return plainTip(
            tr("%1 is %2").arg(qt(valueName(result, cell.scalar)), got) +
            (value.want ? tr(", and the host has %1").arg(m_list.valueText(result.type.scalar, *value.want)) : ""));
    case DiffModel::IsMismatchRole:
        return value.mismatch;
    default:
        return {};
    }
}

QVariant ValueGridModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole || section < 0 || section >= (orientation == Qt::Vertical ? m_rows : m_columns))
        return {};
    if (orientation == Qt::Vertical) {
        // The rows of a volume or of a loop's snapshots count within their slice.
        const std::uint64_t row = m_firstRow + static_cast<std::uint64_t>(section);
        const Nesting nesting(m_list.result());
        if (nesting.rows == m_totalRows || !nesting.hasShape || m_bands.size() > 1)
            return QString::number(row);
        return QStringLiteral("%1: %2").arg(row / nesting.rows + (nesting.slices > 1 ? 0 : 1)).arg(row % nesting.rows);
    }
    const std::uint64_t column = m_firstColumn + static_cast<std::uint64_t>(section);
    const Band& band = bandAt(column);
    const unsigned lanes = band.result.type.lanes;
    const std::string prefix = structPrefixOf(band.result);
    return qt((!prefix.empty()        ? "." + band.result.name.substr(prefix.size())
               : band.columns > lanes ? std::to_string(column / lanes)
                                      : "") +
              laneName(band.result, static_cast<unsigned>((column - band.firstColumn) % lanes)));
}

} // namespace clwb::ui
