#include "core/data/table_rows.h"

#include "core/base/format.h"
#include "core/base/text.h"

#include <csv.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace clwb {
namespace {

/// Gathers what libcsv finds in one piece of text, so that no visitor's exception passes through the library.
struct RowCollector {
    bool dropsEmptyCells = false;
    bool followsReturn = false;
    TableRow current{.number = 1};
    std::vector<TableRow> finished;

    static void addCell(void* text, std::size_t size, void* collector) {
        auto& self = *static_cast<RowCollector*>(collector);
        if (size > 0 || !self.dropsEmptyCells)
            self.current.cells.emplace_back(trimmed({static_cast<const char*>(text), size}));
    }

    static void endRow(int terminator, void* collector) {
        auto& self = *static_cast<RowCollector*>(collector);
        const bool endsCrLf = self.followsReturn && terminator == '\n' && self.current.cells.empty();
        self.followsReturn = terminator == '\r';
        if (self.current.cells.size() == 1 || !std::ranges::all_of(self.current.cells, &std::string::empty))
            self.finished.push_back({self.current.number, std::move(self.current.cells)});
        self.current.cells.clear();
        self.current.number += endsCrLf ? 0 : 1;
    }
};

} // namespace

void forEachRow(std::string_view text, char delimiter, const std::function<void(const TableRow&)>& visit) {
    constexpr std::size_t bytesAtOnce = 1 << 14;
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
    csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser, bytesAtOnce);
    RowCollector rows{.dropsEmptyCells = delimiter == ' '};
    const auto visitFinished = [&] {
        std::ranges::for_each(rows.finished, std::cref(visit));
        rows.finished.clear();
    };
    for (std::size_t at = 0; at < text.size(); at += bytesAtOnce) {
        const std::string_view piece = text.substr(at, bytesAtOnce);
        if (csv_parse(&parser, piece.data(), piece.size(), RowCollector::addCell, RowCollector::endRow, &rows) !=
            piece.size())
            throw std::bad_alloc();
        visitFinished();
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, RowCollector::addCell, RowCollector::endRow, &rows) != 0)
        throw std::runtime_error(formatted("row {} opens a quote that is never closed", rows.current.number));
    visitFinished();
}

} // namespace clwb
