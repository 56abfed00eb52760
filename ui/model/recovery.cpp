#include "ui/model/recovery.h"

#include "core/model/experiment_json.h"
#include "core/platform/files.h"
#include "ui/model/strings.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>
#include <QUuid>
#include <nlohmann/json.hpp>

namespace clwb::ui {
namespace {

constexpr int recoveryFormat = 1;
constexpr const char* stateFile = "/state.cbor";

QString recoveryRoot() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

/// Null if a running window holds the lock. A lock is stale only once its process is gone, however old it is.
std::unique_ptr<QLockFile> lock(const QString& folder) {
    auto file = std::make_unique<QLockFile>(folder + ".lock");
    file->setStaleLockTime(0);
    return file->tryLock() ? std::move(file) : nullptr;
}

/// Attachments never change, so each is written once, in a file of its own.
std::string attachmentFile(const QString& folder, const std::string& name) {
    return (folder + "/" + QCryptographicHash::hash(QByteArray::fromStdString(name), QCryptographicHash::Sha1).toHex() +
            ".npy")
        .toStdString();
}

/// The state is stored as CBOR, since a source's bytes need not be UTF-8.
std::string bytesOf(const DocumentState& state) {
    Json json{{"format", recoveryFormat},
              {"experiment", toJson(state.experiment)},
              {"saved_experiment", toJson(state.savedExperiment.value_or(Experiment()))},
              {"folder", state.folder.toStdString()},
              {"name", state.name.toStdString()},
              {"path", state.path.toStdString()},
              {"sources", Json::array()},
              {"attachments", Json::array()}};
    for (const OpenSource& source : state.sources)
        json["sources"].push_back({{"name", source.name},
                                   {"role", static_cast<int>(source.role)},
                                   {"text", source.text},
                                   {"saved_text", source.savedText}});
    for (const auto& attachment : state.attachments)
        json["attachments"].push_back(attachment.first);
    return cborOf(json);
}

/// A file may have changed since the state was stored. It is reloaded if it had no edits, and is otherwise in conflict.
DocumentState readState(const QString& folder) {
    QFile file(folder + stateFile);
    if (!file.open(QIODevice::ReadOnly))
        throw std::runtime_error(file.errorString().toStdString());
    const Json json = parseCbor(file.readAll().toStdString());
    if (json.at("format") != recoveryFormat)
        throw std::runtime_error("the recovery file has another format");
    const auto text = [&](const char* key) { return qt(json.at(key).get<std::string>()); };
    DocumentState state{readExperiment(json.at("experiment")),
                        readExperiment(json.at("saved_experiment")),
                        {},
                        {},
                        text("folder"),
                        text("name"),
                        text("path")};
    if (!state.path.isEmpty()) {
        state.trackExperimentFile();
        state.refreshExperimentFile();
    }
    for (const Json& kept : json.at("sources")) {
        OpenSource& source = state.sources.emplace_back(
            OpenSource::read(kept.at("name"), static_cast<OpenSource::Role>(kept.at("role").get<int>()), state.folder));
        if (source.exists && kept.at("text") == kept.at("saved_text"))
            continue;
        source.text = kept.at("text");
        source.error.clear();
        if (source.exists) {
            source.savedText = kept.at("saved_text");
            source.savedError.clear();
            source.refresh(state.folder);
        }
    }
    for (const std::string name : json.at("attachments"))
        state.attachments[name] =
            std::make_shared<const std::string>(readFile(attachmentFile(folder, name), UINT64_MAX));
    return state;
}

} // namespace

Recovery::Recovery(Document& document, std::function<void(const QString&)> showProblem)
    : QObject(&document), m_document(document), m_showProblem(std::move(showProblem)),
      m_folder(recoveryRoot() + "/" + QUuid::createUuid().toString(QUuid::Id128)) {
    m_delay.setSingleShot(true);
    m_delay.setInterval(300);
    connect(&m_delay, &QTimer::timeout, this, &Recovery::backUp);
    connect(&document, &Document::replaced, this, &Recovery::forget);
    connect(&document, &Document::stateChanged, this, [this] {
        if (!m_delay.isActive()) // restarting the timer would let steady typing postpone the backup forever
            m_delay.start();
    });
}

bool Recovery::backUp() {
    if (!m_document.isModified()) {
        forget();
        return true;
    }
    try {
        if (!m_lock && QDir().mkpath(recoveryRoot()) &&
            QFile::setPermissions(recoveryRoot(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner))
            m_lock = lock(m_folder);
        std::filesystem::create_directory(m_folder.toStdString());
        for (const auto& [name, bytes] : m_document.state().attachments)
            if (!std::filesystem::exists(attachmentFile(m_folder, name)))
                writeFileAtomically(attachmentFile(m_folder, name), *bytes);
        // The file is not synced: that would stall typing, and it survives a killed window without.
        const std::string path = (m_folder + stateFile).toStdString();
        writeScratchFile(path + ".new", bytesOf(m_document.state()));
        std::filesystem::rename(path + ".new", path);
        if (std::exchange(m_hasFailed, false))
            m_showProblem({});
        return true;
    } catch (const std::runtime_error& error) {
        m_hasFailed = true;
        m_showProblem(
            tr("Unsaved work cannot be backed up in %1 (%2): save it yourself.").arg(recoveryRoot(), qt(error.what())));
        return false;
    }
}

void Recovery::forget() {
    m_delay.stop();
    if (m_lock)
        QDir(m_folder).removeRecursively();
    m_lock.reset();
}

std::vector<Recovery::Orphan> Recovery::findOrphans() {
    std::vector<Orphan> orphans;
    for (const QFileInfo& folder : QDir(recoveryRoot()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
        try {
            if (std::shared_ptr<QLockFile> held = lock(folder.filePath()))
                orphans.push_back({folder.filePath(), folder.lastModified(), readState(folder.filePath()), held});
        } catch (const std::exception&) {
            // A newer clworkbench may be able to read it.
        }
    }
    return orphans;
}

void Recovery::discard(const Orphan& orphan) {
    QDir(orphan.folder).removeRecursively();
}

void Recovery::restore(const Orphan& orphan) {
    m_document.replace(orphan.state);
    if (backUp())
        discard(orphan);
}

} // namespace clwb::ui
