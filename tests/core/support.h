#pragma once

#include "core/model/experiment_json.h"
#include "core/platform/files.h"
#include "core/report/diagnostic.h"

#include <QTest>

// Helpers that the tests of the core and the command line share.

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string whole = text, wanted = part;                                                                 \
        QVERIFY2(whole.find(wanted) != std::string::npos, ("'" + wanted + "' is not in: " + whole).c_str());           \
    } while (false)

#define COMPARE_TEXT(actual, expected) QCOMPARE(QString::fromStdString(actual), QString::fromStdString(expected))

namespace clwb::test {

inline const std::filesystem::path sourceFolder = CLWB_SOURCE_DIR;

/// Adds a data row of texts, whose first is its name. The test reads them with cell().
inline void addRow(const std::vector<std::string>& cells) {
    QTest::newRow(cells.front().c_str()) << cells;
}

inline void table(std::initializer_list<std::initializer_list<const char*>> rows = {}) {
    QTest::addColumn<std::vector<std::string>>("cells");
    for (const auto& row : rows)
        addRow({row.begin(), row.end()});
}

/// Empty past the row's end.
inline std::string cell(std::size_t column) {
    QFETCH(std::vector<std::string>, cells);
    return column < cells.size() ? cells[column] : std::string();
}

inline std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    for (; times > 0; --times)
        all += text;
    return all;
}

inline std::string littleEndian(std::size_t value, std::size_t bytes) {
    std::string text;
    for (; text.size() < bytes; value /= 256)
        text += static_cast<char>(value % 256);
    return text;
}

/// JSON is written with single quotes in the tests, since moc cannot read raw strings.
inline std::string doubleQuoted(std::string text) {
    std::ranges::replace(text, '\'', '"');
    return text;
}

/// An experiment with these keys besides `format`.
inline Experiment experimentOf(const std::string& keys) {
    return parseExperiment(doubleQuoted("{'format': 1, " + keys + "}"));
}

/// "code pointer: message"
inline std::string textOf(const Diagnostic& diagnostic) {
    return nameOf(diagnostic.code) + " " + diagnostic.pointer + ": " + diagnostic.message;
}

/// The Failure that `work` throws, as textOf() gives it, or "accepted".
inline std::string refusalOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Failure& failure) {
        return textOf(failure.diagnostic);
    }
    return "accepted";
}

/// Reads from these files and no disk.
inline auto readerOf(std::map<std::string, std::string> files) {
    return [files = std::move(files)](const std::filesystem::path& path) -> std::optional<std::string> {
        const auto found = files.find(path);
        return found == files.end() ? std::nullopt : std::optional(found->second);
    };
}

} // namespace clwb::test
