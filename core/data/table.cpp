#include "core/data/table.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/data/stored_array.h"
#include "core/data/table_rows.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace clwb {
namespace {

constexpr std::size_t sampledBytes = 1 << 16;
constexpr std::string_view digits = "0123456789";

/// A spreadsheet's "Unicode text" is UTF-16 with a byte order mark. `converted` then holds the text.
std::string_view utf8Of(std::string_view file, std::string& converted) {
    const bool isBigEndian = file.starts_with("\xFE\xFF");
    if (!isBigEndian && !file.starts_with("\xFF\xFE"))
        return withoutBom(file);
    const StoredArray units{{file.substr(2)}, ScalarKind::UShort, file.size() / 2 - 1, 1, 0, isBigEndian};
    std::u16string text(units.scalars, u'\0');
    units.read(0, units.scalars, reinterpret_cast<std::byte*>(text.data()));
    try {
        converted =
            std::filesystem::path(text).string(); // the standard library's one conversion that is not deprecated
    } catch (const std::filesystem::filesystem_error&) {
        throw std::runtime_error("it starts as UTF-16 and is not: save it as UTF-8");
    }
    return converted;
}

/// A comma counts as a decimal point here.
std::optional<Number> numberIn(std::string cell) {
    constexpr std::string_view minusSign = "−";
    if (cell.starts_with(minusSign))
        cell.replace(0, minusSign.size(), "-");
    else if (cell.starts_with('+') && !cell.starts_with("+-"))
        cell.erase(0, 1);
    if (const std::size_t comma = cell.find(','); comma != cell.npos)
        cell[comma] = '.';
    return cell == "-0" ? Number(-0.0) : Number::fromText(cell);
}

/// Whether a number's point or comma might separate thousands, as in 1,234.
bool mayHaveThousands(std::string_view number) {
    number.remove_prefix(std::min(number.size(), number.find_first_of(digits)));
    const std::size_t mark = number.find_first_of(".,");
    return mark <= 3 && !number.starts_with('0') && number.size() == mark + 4 &&
           number.find_first_not_of(digits, mark + 1) == number.npos;
}

bool isEmptyCell(const TableRow& row) {
    return row.cells.size() == 1 && row.cells.front().empty();
}

bool isComment(const TableRow& row) {
    return row.cells.front() == "#" || row.cells.front().starts_with("# ");
}

bool hasNumber(const TableRow& row) {
    return !isComment(row) &&
           std::ranges::any_of(row.cells, [](const std::string& cell) { return numberIn(cell).has_value(); });
}

/// Whether a cell is a missing value or a number in a form that is not read, such as (3) or 5%, and so no heading.
bool standsForNumber(std::string_view cell) {
    constexpr std::array<std::string_view, 7> missing{"n/a", "N/A", "NA", "#N/A", "null", "NULL", "None"};
    const auto isLetter = [](unsigned char c) { return c >= 0x80 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); };
    const auto joinsDateOrTime = [](char c) { return c == '-' || c == '/' || c == ':' || c == '.'; };
    const bool isSpreadsheetError = cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'));
    const bool hasWideDigit = cell.substr(0, 3) >= "０" && cell.substr(0, 3) <= "９";
    return std::ranges::count(missing, cell) > 0 || isSpreadsheetError || hasWideDigit ||
           (cell.find_first_of(digits) != cell.npos && std::ranges::none_of(cell, isLetter) &&
            std::ranges::count_if(cell, joinsDateOrTime) < 2);
}

/// The cell that calls its row a total, if there is one.
std::string totalLabelIn(const TableRow& row) {
    constexpr std::array<std::string_view, 7> labels{"total", "totals", "grand total", "sum",
                                                     "summe", "gesamt", "合计"};
    for (const std::string& cell : row.cells)
        if (std::ranges::count(labels, lowered(cell.substr(0, cell.find(':')))) > 0)
            return cell;
    return {};
}

/// numpy.savetxt writes its headings as a comment.
std::vector<std::string> headingsIn(const TableRow& row) {
    std::vector<std::string> cells = row.cells;
    if (cells.front().starts_with("# "))
        cells.front() = std::string(trimmed(std::string_view(cells.front()).substr(1)));
    return cells;
}

/// The first rows, without one that the sample's end may have cut.
std::vector<TableRow> sampleRows(std::string_view text, char delimiter) {
    std::vector<TableRow> rows;
    try {
        forEachRow(text.substr(0, sampledBytes), delimiter, [&](const TableRow& row) {
            if (!isEmptyCell(row))
                rows.push_back(row);
        });
    } catch (const std::runtime_error&) {
        return rows; // the sample ends within quotes
    }
    if (text.size() > sampledBytes && std::ranges::count_if(rows, hasNumber) > 1)
        rows.pop_back();
    return rows;
}

/// Whether one heading stands over rows such as 1,5: then the comma is a decimal one, and separates no cells.
bool isOneColumnWithCommas(const std::vector<TableRow>& rows) {
    const auto first = std::ranges::find_if(rows, hasNumber);
    return first != rows.begin() && first[-1].cells.size() == 1 && !isComment(first[-1]) &&
           std::all_of(first, rows.end(),
                       [](const TableRow& row) { return row.cells.size() <= 2 && numberIn(joined(row.cells, ",")); });
}

/// The delimiter that splits the most rows into several cells with a number among them.
char delimiterOf(std::string_view text, const TableColumn& column) {
    if (text.size() > 5 && lowered(text.substr(0, 4)) == "sep=") // Excel's way to name it
        return text[4];
    char best = ',';
    std::ptrdiff_t mostRows = 0;
    for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
        const auto rows = std::ranges::count_if(
            sampleRows(text, delimiter), [](const TableRow& row) { return row.cells.size() > 1 && hasNumber(row); });
        if (rows > mostRows) {
            best = delimiter;
            mostRows = rows;
        }
    }
    if (best != ',' || mostRows == 0 || !isOneColumnWithCommas(sampleRows(text, ',')))
        return best;
    if (column.index)
        throw std::runtime_error("it has one heading over rows with a comma, which may be one number or two: name the "
                                 "column by its heading, or give each column a heading");
    return '\t';
}

/// Takes a table's rows in turn, and hands on the numbers of the chosen columns.
class TableReader {
public:
    TableReader(TableColumn column, char delimiter, ScalarKind kind, std::function<void(const Number&)> take)
        : m_column(std::move(column)), m_delimiter(delimiter), m_kind(kind), m_take(std::move(take)) {}

    void add(const TableRow& row) {
        if (m_model.cells.empty() && !m_column.heading.empty())
            return lookForHeading(row);
        if (isEmptyCell(row)) {
            m_emptyRow = m_emptyRow.value_or(row);
            return;
        }
        if (isComment(row))
            return;
        if (m_model.cells.empty() && !hasNumber(row) && !std::ranges::all_of(row.cells, standsForNumber))
            return m_emptyRow.reset();
        if (m_model.cells.empty())
            chooseColumns(row);
        checkForMissingValue();
        checkWidth(row);
        m_last = row;
        for (std::size_t column = 0; column < std::max(m_end, row.cells.size()); ++column) {
            if (column >= m_first && column < m_end)
                takeCell(row, column);
            else if (column < row.cells.size())
                passCell(row, column);
        }
        ++m_rows;
    }

    TableSize finish() const {
        checkForMissingValue();
        if (const std::string label = totalLabelIn(m_last); m_rows > 1 && !label.empty())
            throw std::runtime_error(formatted("its last row, {}, is called {}: delete it, or rename it if it is data",
                                               m_last.number, inQuotes(label)));
        for (const Mark& mark : {m_comma, m_point}) {
            const bool isComma = mark.character == ',';
            if (!mark.doubtful.empty() && !mark.isDecimal && (isComma || m_delimiter == ';' || m_comma.isDecimal))
                throw std::runtime_error(formatted(
                    "{}, whose {} may mark decimals or thousands: save the numbers without separators of thousands, "
                    "and with more or fewer than three decimals",
                    mark.doubtful, isComma ? "comma" : "point"));
        }
        return {m_rows, m_end - m_first};
    }

    bool hasColumns() const { return !m_model.cells.empty(); }

private:
    /// What the cells have shown of a point or a comma within numbers.
    struct Mark {
        char character = '.';
        bool isDecimal = false;
        std::string doubtful; ///< describes the first chosen cell in which it might separate thousands
    };

    void lookForHeading(const TableRow& row) {
        std::vector<std::string> headings = headingsIn(row);
        if (m_delimiter == ' ' && headings.front() == "#")
            headings.erase(headings.begin());
        // Another letter case will do where no heading has the same.
        const bool hasExact = std::ranges::count(headings, m_column.heading) > 0;
        const auto isWanted = [&](const std::string& heading) {
            return hasExact ? heading == m_column.heading : lowered(heading) == lowered(m_column.heading);
        };
        const auto found = std::ranges::find_if(headings, isWanted);
        if (found == headings.end())
            return;
        if (std::ranges::count_if(headings, isWanted) > 1)
            throw std::runtime_error(formatted("row {} has the heading {} more than once: give the column's index",
                                               row.number, inQuotes(m_column.heading)));
        m_first = static_cast<std::size_t>(found - headings.begin());
        m_end = m_first + 1;
        m_model = {row.number, headings};
    }

    void chooseColumns(const TableRow& row) {
        m_model = row;
        if (m_column.index && *m_column.index >= row.cells.size())
            throw std::runtime_error(formatted("it has {}, which count from 0, so there is no column {}",
                                               counted(row.cells.size(), "column"), *m_column.index));
        const auto firstUsed = std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin();
        m_first = m_column.index.value_or(static_cast<std::size_t>(firstUsed));
        m_end = m_column.index ? m_first + 1 : usedWidthOf(row);
    }

    static std::size_t usedWidthOf(const TableRow& row) {
        return static_cast<std::size_t>(
            row.cells.rend() - std::ranges::find_if_not(row.cells.rbegin(), row.cells.rend(), &std::string::empty));
    }

    /// In a single column, a line with only "" is a value that is missing.
    void checkForMissingValue() const {
        if (m_emptyRow && m_model.cells.size() == 1)
            throw std::runtime_error(placeOf(*m_emptyRow, 0) + " is empty: write a number there");
    }

    /// A cell too many or too few would move the others into the wrong columns.
    void checkWidth(const TableRow& row) const {
        if (usedWidthOf(row) > m_model.cells.size() || row.cells.size() < usedWidthOf(m_model))
            throw std::runtime_error(formatted("row {} has {}, and row {} has {}: give every row the same columns",
                                               row.number, counted(row.cells.size(), "cell"), m_model.number,
                                               m_model.cells.size()));
    }

    std::string placeOf(const TableRow& row, std::size_t column) const {
        return formatted("row {}, column {}{}", row.number, column + 1,
                         m_column.heading.empty() ? "" : " (" + inQuotes(m_column.heading) + ")");
    }

    void takeCell(const TableRow& row, std::size_t column) {
        if (column >= row.cells.size() || row.cells[column].empty())
            throw std::runtime_error(placeOf(row, column) + " is empty: write a number there");
        const std::string& cell = row.cells[column];
        const auto describe = [&] { return formatted("{} is {}", placeOf(row, column), inQuotes(cell)); };
        const auto number = numberIn(cell);
        if (!number)
            throw std::runtime_error(describe() + ", which is no plain number" +
                                     (takesAll() ? ": correct it, or give a 'column'" : ""));
        for (Mark* mark : {&m_comma, &m_point}) {
            if (cell.find(mark->character) == cell.npos)
                continue;
            if (!mayHaveThousands(cell))
                mark->isDecimal = true;
            else if (mark->doubtful.empty())
                mark->doubtful = describe();
        }
        if (const auto why = whyNotConvertible(ScalarKind::Double, *number, m_kind))
            throw std::runtime_error(formatted("in {}, {}", placeOf(row, column), *why));
        m_take(*number);
    }

    void passCell(const TableRow& row, std::size_t column) const {
        if (takesAll() && !row.cells[column].empty())
            throw std::runtime_error(placeOf(m_model, column) + " is empty: write a number there");
    }

    bool takesAll() const { return m_column.heading.empty() && !m_column.index; }

    TableColumn m_column;
    char m_delimiter;
    ScalarKind m_kind;
    std::function<void(const Number&)> m_take;
    TableRow m_model; ///< the row that the others must be like: the headings, or else the first with a number
    TableRow m_last;
    std::optional<TableRow> m_emptyRow; ///< the first that has one cell, with nothing in it
    std::size_t m_first = 0, m_end = 0; ///< the chosen columns
    std::uint64_t m_rows = 0;
    Mark m_comma{','}, m_point{'.'};
};

} // namespace

TableSize readTable(std::string_view file, const TableColumn& column, ScalarKind kind,
                    const std::function<void(const Number&)>& take) {
    std::string converted;
    const std::string_view text = utf8Of(file, converted);
    if (text.substr(0, sampledBytes).find('\0') != text.npos)
        throw std::runtime_error("it is no text in UTF-8, nor in UTF-16 with a byte order mark: save it as CSV");
    const char delimiter = delimiterOf(text, column);
    TableReader reader(column, delimiter, kind, take);
    forEachRow(text, delimiter, [&](const TableRow& row) { reader.add(row); });
    if (!reader.hasColumns() && column.heading.empty())
        throw std::runtime_error("it has no row with a number");
    if (!reader.hasColumns()) {
        const std::vector<std::string> headings = tableHeadings(file);
        throw std::runtime_error(formatted("it has no column {}: {}", inQuotes(column.heading),
                                           headings.empty() ? "give an index, as there are no headings"
                                                            : choiceHint(column.heading, headings)));
    }
    return reader.finish();
}

std::vector<std::string> tableHeadings(std::string_view file) {
    std::string converted;
    const std::string_view text = utf8Of(file, converted);
    const std::vector<TableRow> rows = sampleRows(text, delimiterOf(text, {}));
    const auto first = std::ranges::find_if(rows, hasNumber);
    if (first == rows.begin())
        return {};
    std::vector<std::string> headings = headingsIn(first[-1]);
    std::erase_if(headings, [](const std::string& heading) { return heading.empty() || heading == "#"; });
    return headings;
}

} // namespace clwb
