#pragma once

#include "core/model/data_file.h"
#include "core/model/sources.h"

#include <QString>

namespace clwb::ui {

/// A text file that is edited in the window while other programs may change it on the disk: a source, a header, the
/// reference or the experiment's JSON. Its text is raw bytes, so that what is not UTF-8 survives.
struct TrackedFile {
    /// What another program did to the file, if the user has yet to decide about it.
    enum class Conflict {
        None,
        Edited,   ///< the disk has other text, and there were unsaved edits here
        Removed,  ///< `text` is now the only copy
        Unusable, ///< the disk's version cannot be read or is not valid; `conflictReason` says why
    };
    /// Returns why a text is not valid for this file, or nothing if it is.
    using Validator = std::function<std::string(const std::string& text)>;

    int id = 0;                 ///< stays the same when the file is renamed
    std::filesystem::path path; ///< absolute, or relative to the `folder` that the functions below are given
    std::string text;
    std::string savedText;  ///< the disk's version that `text` is based on
    std::string savedError; ///< why that version could not be read
    std::string error;      ///< why there is no text to show; the file then cannot be edited or saved
    bool hasBom = false;
    bool exists = true;
    Conflict conflict = Conflict::None;
    std::string conflictReason;

    /// Gives the file a new id. One that is missing or unreadable says so in `exists` or `error`.
    static TrackedFile read(const std::filesystem::path& path, const QString& folder);

    /// Compares with the disk by content. Takes the disk's text if that loses nothing, and otherwise sets `conflict`.
    /// Returns whether any member changed.
    bool refresh(const QString& folder, const Validator& validator = {});
    /// Ends a conflict by dropping the edits.
    void reload(const QString& folder);
    /// Ends a conflict by keeping `text`, which the next save writes without a question.
    void keepText(const QString& folder);
    /// Writes `text` whatever the disk has, which ends a conflict. Throws a Failure.
    void save(const QString& folder);

    /// Whether closing the file would lose text.
    bool isModified() const { return text != savedText || conflict == Conflict::Removed; }
    bool isInConflict() const { return conflict != Conflict::None; }
    bool needsSaving() const { return isModified() || isInConflict(); }
    bool savingOverwritesOthersWork() const { return conflict == Conflict::Edited || conflict == Conflict::Unusable; }

    bool operator==(const TrackedFile&) const = default;
};

/// Tells the user in a sentence what the conflict is. Empty if there is none.
std::string conflictMessage(const TrackedFile& file);

/// Reads relative to a folder on the disk or among the examples. With no folder, only absolute paths are found.
FileReader readerOf(const QString& folder);
/// The same for data files.
DataReader dataReaderOf(const QString& folder);

/// Replaces the file in one step. Throws a Failure that tells the user that nothing is lost.
void saveFile(const std::filesystem::path& path, std::string_view bytes);

} // namespace clwb::ui
