#include "ui/model/tracked_file.h"

#include "core/base/wording.h"
#include "core/platform/files.h"
#include "core/source/spir_v.h"
#include "ui/model/examples.h"

namespace clwb::ui {
namespace {

TrackedFile diskVersionOf(const TrackedFile& file, const QString& folder) {
    TrackedFile disk{.id = file.id, .path = file.path};
    try {
        const auto bytes = readerOf(folder)(file.path);
        disk.exists = bytes.has_value();
        refuseSpirV(bytes.value_or(""));
        disk.text = disk.savedText = withoutBom(bytes.value_or(""));
        disk.hasBom = bytes && bytes->size() != disk.text.size();
    } catch (const std::runtime_error& error) {
        disk.error = disk.savedError = error.what();
    }
    return disk;
}

} // namespace

TrackedFile TrackedFile::read(const std::filesystem::path& path, const QString& folder) {
    static int lastId = 0;
    return diskVersionOf({.id = ++lastId, .path = path}, folder);
}

bool TrackedFile::refresh(const QString& folder, const Validator& validator) {
    if (folder.isEmpty() && path.is_relative()) // the file has never been on the disk
        return false;
    const TrackedFile before = *this;
    const TrackedFile disk = diskVersionOf(*this, folder);
    const bool hasEdits = text != savedText;
    exists = disk.exists;
    conflictReason.clear();
    if (!disk.exists) {
        // savedText stays, since many editors save by removing the file and writing a new one.
        if (!error.empty())
            *this = disk;
        else if (before.exists)
            conflict = Conflict::Removed;
    } else if (disk.text == savedText && disk.error == savedError) {
        conflict = Conflict::None;
        hasBom = disk.hasBom;
    } else {
        const std::string reason = disk.error.empty() && validator ? validator(disk.text) : disk.error;
        // Undoing the edits does not end a conflict: loading the disk's text would make it impossible to redo them.
        const bool mayLoad = (!hasEdits && conflict != Conflict::Edited) || disk.text == text;
        if (!reason.empty() && (validator || hasEdits)) {
            conflict = Conflict::Unusable;
            conflictReason = reason;
        } else if (mayLoad) {
            *this = disk;
        } else {
            conflict = Conflict::Edited;
        }
    }
    return *this != before;
}

void TrackedFile::reload(const QString& folder) {
    *this = diskVersionOf(*this, folder);
}

void TrackedFile::keepText(const QString& folder) {
    std::string kept = std::move(text);
    reload(folder);
    text = std::move(kept);
    error.clear();
}

void TrackedFile::save(const QString& folder) {
    saveFile(folder.toStdString() / path, (hasBom ? "\xEF\xBB\xBF" : "") + text);
    *this = {.id = id, .path = path, .text = text, .savedText = text, .hasBom = hasBom};
}

std::string conflictMessage(const TrackedFile& file) {
    const std::string name = inQuotes(file.path.string());
    switch (file.conflict) {
    case TrackedFile::Conflict::Edited:
        return "Another program changed " + name + " while it had unsaved edits here.";
    case TrackedFile::Conflict::Removed:
        return "Another program removed " + name + ", so this window has the only copy.";
    case TrackedFile::Conflict::Unusable:
        return "Another program changed " + name + ", and it cannot be loaded (" + file.conflictReason + ").";
    case TrackedFile::Conflict::None:
        break;
    }
    return {};
}

FileReader readerOf(const QString& folder) {
    if (folder.isEmpty())
        return
            [](const std::filesystem::path& name) { return name.is_absolute() ? diskReader({})(name) : std::nullopt; };
    return isBundled(folder) ? bundledReader(folder) : diskReader(folder.toStdString());
}

DataReader dataReaderOf(const QString& folder) {
    return [folder](const std::filesystem::path& name) -> std::optional<DataFile> {
        if (name.is_absolute() || !(folder.isEmpty() || isBundled(folder)))
            return diskDataReader(folder.toStdString())(name);
        std::optional<std::string> bytes = readerOf(folder)(name);
        return bytes ? std::optional(DataFile::inMemory(name, SharedBytes::of(std::move(*bytes)))) : std::nullopt;
    };
}

void saveFile(const std::filesystem::path& path, std::string_view bytes) {
    try {
        writeFileAtomically(path, bytes);
    } catch (const std::runtime_error& error) {
        refuse(Code::FileError, {},
               "cannot save " + inQuotes(path.string()) + ": " + error.what() +
                   ". The file is as it was, and your work is still here: try Save As in another folder.");
    }
}

} // namespace clwb::ui
