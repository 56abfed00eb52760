#include "ui/model/diff_model.h"

#include "core/protocol/messages.h"
#include "core/report/value_names.h"
#include "ui/model/strings.h"

#include <cmath>

namespace clwb::ui {
namespace {

constexpr std::uint64_t pageRows = 128;
constexpr std::size_t pagesKept = 32;

QString errorText(const Number& got, const Number& want) {
    if (got.isInteger())
        return (got.integer() > want.integer() ? "+" : "") + qt(Number(got.integer() - want.integer()).text());
    if (got.real() == want.real() || (std::isnan(got.real()) && std::isnan(want.real())))
        return "0";
    const double error = got.real() - want.real();
    return (error > 0 ? "+" : "") + QString::number(error, 'g', 3);
}

} // namespace

DiffModel::DiffModel(RunController& runs, QObject* parent) : QAbstractTableModel(parent), m_runs(runs) {}

void DiffModel::setResult(std::optional<std::size_t> index) {
    beginResetModel();
    m_index = index.value_or(0);
    m_result = index ? m_runs.report()->arrays()[*index] : Result{};
    m_showsInput = index && *index >= m_runs.report()->results.size();
    m_headers.clear();
    if (index) {
        m_headers.append(tr("Index"));
        for (const ResultInput& input : m_result.inputs)
            m_headers.append(std::ranges::count(m_runs.report()->results, input.name, &Result::name) > 0
                                 ? tr("%1 before").arg(qt(input.name))
                                 : qt(input.name));
        m_headers.append(m_showsInput ? tr("Before the steps") : tr("Device"));
        if (m_result.compared > 0)
            m_headers << tr("Host") << tr("Error");
    }
    m_first = 0;
    m_rows = 0;
    m_pages.clear();
    m_lostValues = false;
    ++m_generation;
    endResetModel();
}

void DiffModel::setWindow(std::uint64_t first, int rows) {
    rows = static_cast<int>(std::min<std::uint64_t>(static_cast<std::uint64_t>(rows), m_result.scalars()));
    m_first = std::min(first, m_result.scalars() - static_cast<std::uint64_t>(rows));
    if (rows > m_rows) {
        beginInsertRows({}, m_rows, rows - 1);
        m_rows = rows;
        endInsertRows();
    } else if (rows < m_rows) {
        beginRemoveRows({}, rows, m_rows - 1);
        m_rows = rows;
        endRemoveRows();
    }
    announceRows();
    fetchMissing();
}

void DiffModel::announceRows() {
    if (m_rows > 0)
        emit dataChanged(index(0, 0), index(m_rows - 1, columnCount() - 1));
}

void DiffModel::fetchMissing() {
    std::uint64_t first = m_first / pageRows * pageRows;
    while (m_pages.contains(first))
        first += pageRows;
    if (m_lostValues || first >= std::min(m_result.scalars(), m_first + static_cast<std::uint64_t>(m_rows)))
        return;
    m_runs.fetchPage({m_index, first, pageRows}, [this, first, generation = m_generation](std::optional<Page> page) {
        if (generation != m_generation)
            return;
        m_lostValues = !page;
        if (m_pages.size() >= pagesKept)
            m_pages.erase(first > m_pages.rbegin()->first / 2 + m_pages.begin()->first / 2 ? m_pages.begin()
                                                                                           : std::prev(m_pages.end()));
        if (page)
            m_pages[first] = std::move(*page);
        announceRows();
        emit pageArrived();
        fetchMissing();
    });
}

std::optional<PageRow> DiffModel::rowAt(std::uint64_t index) const {
    if (const auto page = m_pages.find(index / pageRows * pageRows);
        page != m_pages.end() && index % pageRows < page->second.rows.size())
        return page->second.rows[index % pageRows];
    const auto mismatch = std::ranges::find(m_result.mismatchSample, index, &Mismatch::index);
    if (mismatch != m_result.mismatchSample.end())
        return PageRow{mismatch->got, mismatch->want, true};
    return index < m_result.head.size() ? std::optional(PageRow{m_result.head[index]}) : std::nullopt;
}

void DiffModel::setHex(bool hex) {
    m_isHex = hex;
    announceRows();
    emit pageArrived();
}

QString DiffModel::valueText(ScalarKind kind, const Number& value) const {
    if (!m_isHex)
        return qt(scalarText(kind, value));
    qulonglong bits = 0;
    storeScalar(kind, value, reinterpret_cast<std::byte*>(&bits));
    return QStringLiteral("%1").arg(bits, static_cast<int>(2 * sizeOf(kind)), 16, QChar('0'));
}

QString DiffModel::textOf(const PageRow& row, std::size_t column) const {
    const std::size_t inputs = m_result.inputs.size();
    const ScalarKind kind = m_result.type.scalar;
    if (column < inputs)
        return column < row.inputs.size() && row.inputs[column]
                   ? valueText(m_result.inputs[column].type.scalar, *row.inputs[column])
                   : "";
    return (row.before && column == inputs ? "• " : "") + seriesText(kind, row, static_cast<Series>(column - inputs));
}

QString DiffModel::seriesText(ScalarKind kind, const PageRow& row, Series series) const {
    if (series == Series::Device)
        return row.unwritten ? tr("unwritten") : valueText(kind, row.got);
    if (!row.want)
        return {};
    if (series == Series::Host)
        return valueText(kind, *row.want);
    return row.unwritten ? QString() : errorText(row.got, *row.want);
}

int DiffModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : m_rows;
}

int DiffModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_headers.size());
}

QVariant DiffModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const std::uint64_t scalar = m_first + static_cast<std::uint64_t>(index.row());
    const auto column = static_cast<std::size_t>(index.column());
    switch (role) {
    case Qt::DisplayRole:
    case Qt::ToolTipRole: {
        if (column == 0)
            return qt(shortValueName(m_result, scalar));
        const auto row = rowAt(scalar);
        if (role == Qt::ToolTipRole && row && row->before && column == m_result.inputs.size() + 1)
            return tr("It was %1 in the run before.").arg(valueText(m_result.type.scalar, *row->before));
        return row ? textOf(*row, column - 1) : QString();
    }
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    case IsMismatchRole: {
        const auto row = rowAt(scalar);
        return row && row->mismatch;
    }
    case IsInputRole:
        return column <= m_result.inputs.size();
    default:
        return {};
    }
}

QVariant DiffModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    return role == Qt::DisplayRole && orientation == Qt::Horizontal ? m_headers.value(section) : QVariant();
}

} // namespace clwb::ui
