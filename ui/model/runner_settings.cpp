#include "ui/model/runner_settings.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/report/diagnostic.h"
#include "ui/model/strings.h"

#include <QRegularExpression>
#include <QSettings>

namespace clwb::ui {
namespace {

constexpr const char* environmentKey = "runner/environment";

} // namespace

std::map<std::string, std::string> savedEnvironment() {
    std::map<std::string, std::string> environment;
    for (const QString& entry : QSettings().value(environmentKey).toStringList())
        if (entry.indexOf('=') > 0)
            environment[entry.section('=', 0, 0).toStdString()] = entry.section('=', 1).toStdString();
    return environment;
}

void saveEnvironment(const std::map<std::string, std::string>& environment) {
    QSettings().setValue(environmentKey, environmentText(environment).split('\n', Qt::SkipEmptyParts));
}

QString environmentText(const std::map<std::string, std::string>& environment) {
    QString text;
    for (const auto& [name, value] : environment)
        text += qt(name + "=" + value + "\n");
    return text;
}

std::map<std::string, std::string> parseEnvironment(const QString& text) {
    static const QRegularExpression pattern(R"(^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(["']?)(.*)\2$)");
    std::map<std::string, std::string> environment;
    for (const QString& line : text.split('\n')) {
        const auto match = pattern.match(line.trimmed());
        if (match.hasMatch())
            environment[match.captured(1).toStdString()] = match.captured(3).toStdString();
        else if (!line.trimmed().isEmpty())
            refuse({}, formatted("{} sets no variable: write NAME=VALUE", inQuotes(line.trimmed().toStdString())));
    }
    return environment;
}

} // namespace clwb::ui
