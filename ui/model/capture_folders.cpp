#include "ui/model/capture_folders.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/capture/listing_file.h"
#include "core/report/diagnostic.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QSettings>

namespace clwb::ui {
namespace {

constexpr const char* recentCapturesKey = "capture/recent";

} // namespace

QString captureFolderAt(const QString& path) {
    const QFileInfo info(path);
    if (info.isDir())
        return QDir(path).absolutePath();
    // An experiment may have the same name, but has no command.
    static const QRegularExpression command(R"("command"\s*:\s*\[)");
    constexpr qint64 headBytes = 1 << 20;
    QFile file(path);
    const bool isListing = info.fileName() == capturing::listingFileName && info.isFile() &&
                           file.open(QIODevice::ReadOnly) && QString::fromUtf8(file.read(headBytes)).contains(command);
    return isListing ? info.absolutePath() : QString();
}

QString makeCaptureFolder(const QString& parent, const QString& program) {
    namespace fs = std::filesystem;
    constexpr int longestName = 40;
    const QString stem = QDir(parent).filePath(QFileInfo(program).fileName().left(longestName) +
                                               QDateTime::currentDateTime().toString("-yyyy-MM-dd-HHmmss"));
    try {
        fs::create_directories(parent.toStdString());
        QString folder = stem;
        for (int number = 2; !fs::create_directory(folder.toStdString()); ++number)
            folder = stem + "-" + QString::number(number);
        QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        return folder;
    } catch (const fs::filesystem_error& error) {
        refuse(Code::FileError, {},
               formatted("cannot make a folder in {}: {}", parent.toStdString(), error.code().message()));
    }
}

void removeCapture(const QString& folder, const capturing::Listing& listing) {
    namespace fs = std::filesystem;
    const fs::path root = folder.toStdString();
    try {
        for (const auto& [number, chosen] : listing.chosen)
            if (chosen.experiment.starts_with(std::to_string(number) + "-"))
                fs::remove_all(root / *fs::path(chosen.experiment).begin());
        fs::remove(root / capturing::listingFileName);
    } catch (const fs::filesystem_error& error) {
        refuse(Code::FileError, {}, formatted("cannot remove {}: {}", error.path1().string(), error.code().message()));
    }
    QDir().rmdir(folder);
}

QStringList recentCaptures() {
    QStringList folders = QSettings().value(recentCapturesKey).toStringList();
    folders.removeIf([](const QString& folder) { return !QDir(folder).exists(capturing::listingFileName); });
    return folders;
}

void addToRecentCaptures(const QString& folder) {
    constexpr int mostRecent = 20;
    QStringList folders = recentCaptures();
    folders.removeAll(folder);
    folders.prepend(folder);
    QSettings().setValue(recentCapturesKey, QStringList(folders.mid(0, mostRecent)));
}

} // namespace clwb::ui
