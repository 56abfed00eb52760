#include "ui/model/capture_request.h"

#include "core/base/wording.h"
#include "core/capture_log/log.h"
#include "core/report/diagnostic.h"

#include <QDir>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>

namespace clwb::ui {
namespace {

constexpr std::array captureSettings{std::pair{"capture/program", &CaptureRequest::program},
                                     std::pair{"capture/arguments", &CaptureRequest::arguments},
                                     std::pair{"capture/folder", &CaptureRequest::folder},
                                     std::pair{"capture/environment", &CaptureRequest::environment},
                                     std::pair{"capture/kernels", &CaptureRequest::kernels},
                                     std::pair{"capture/launches", &CaptureRequest::launches},
                                     std::pair{"capture/budget", &CaptureRequest::budget},
                                     std::pair{"capture/savedIn", &CaptureRequest::capturesFolder}};

QString withHomeExpanded(const QString& path) {
    return path == "~" || path.startsWith("~/") ? QDir::homePath() + path.mid(1) : path;
}

QStringList itemsOfList(const QString& text) {
    static const QRegularExpression separator(R"([,\s]+)");
    return text.split(separator, Qt::SkipEmptyParts);
}

} // namespace

QStringList CaptureRequest::command() const {
    if (program.trimmed().isEmpty())
        refuse({}, "choose a program to capture");
    return QStringList{withHomeExpanded(program.trimmed())} + splitArguments(arguments);
}

QStringList CaptureRequest::keepingFlags() const {
    QStringList flags;
    for (const QString& kernel : itemsOfList(kernels))
        flags << "--kernel" << kernel;
    for (const QString& launch : itemsOfList(launches)) {
        bool isNumber = false;
        const std::uint64_t number = launch.toULongLong(&isNumber);
        if (!isNumber || number > capturing::mostLogEntries)
            refuse({}, inQuotes(launch.toStdString()) + " is not the number of a launch");
        flags << "--launch" << QString::number(number);
    }
    static const QRegularExpression size(R"(^\d+ *([KMGT]i?)?B?$)", QRegularExpression::CaseInsensitiveOption);
    if (const QString text = budget.trimmed(); size.match(text).hasMatch())
        flags << "--budget" << QString(text).remove(' ');
    else if (!text.isEmpty())
        refuse({}, "the budget " + inQuotes(text.toStdString()) + " is not a size, such as 500 MiB");
    return flags;
}

QString CaptureRequest::workingFolder() const {
    const QDir chosen(withHomeExpanded(folder.trimmed()));
    if (!chosen.exists())
        refuse({}, "there is no folder " + inQuotes(folder.toStdString()) + " to run the program in");
    return chosen.absolutePath();
}

QString CaptureRequest::parentOfCaptures() const {
    return capturesFolder.trimmed().isEmpty()
               ? QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/captures"
               : QDir(withHomeExpanded(capturesFolder.trimmed())).absolutePath();
}

CaptureRequest savedCaptureRequest() {
    const QSettings settings;
    CaptureRequest request;
    for (const auto& [key, member] : captureSettings)
        request.*member = settings.value(key).toString();
    return request;
}

void saveCaptureRequest(const CaptureRequest& request) {
    QSettings settings;
    for (const auto& [key, member] : captureSettings)
        settings.setValue(key, request.*member);
}

QStringList splitArguments(const QString& text) {
    QStringList words;
    bool isInWord = false;
    QChar quote;
    for (qsizetype i = 0; i < text.size(); ++i) {
        const QChar c = text[i];
        if (quote.isNull() && QStringView(u" \t\r\n").contains(c)) {
            isInWord = false;
            continue;
        }
        if (!std::exchange(isInWord, true))
            words.append(QString());
        if (c == '\\' && i + 1 < text.size() &&
            (quote.isNull() || (quote == '"' && QStringView(u"\"\\$`").contains(text[i + 1]))))
            words.back() += text[++i];
        else if (quote.isNull() && (c == '"' || c == '\''))
            quote = c;
        else if (c == quote)
            quote = {};
        else
            words.back() += c;
    }
    if (!quote.isNull())
        refuse({}, "the arguments have a " + QString(quote).toStdString() + " that is not closed");
    return words;
}

QString joinArguments(const QStringList& words) {
    static const QRegularExpression plain(R"(\A[\w./:,=+@%-]+\z)", QRegularExpression::UseUnicodePropertiesOption);
    QStringList quoted;
    for (QString word : words)
        quoted.append(plain.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'");
    return quoted.join(' ');
}

} // namespace clwb::ui
