#pragma once

#include "ui/model/document_state.h"

#include <QStringList>

#include <set>

namespace clwb::ui {

/// Works out what Save As would write, so that the user can be asked first. The kernels and the reference are copied
/// beside the new JSON. Data files and headers without edits stay where they are, and the paths to them are adjusted.
class SaveAsPlan {
public:
    /// `path` is not the document's own. `original` must outlive the plan.
    SaveAsPlan(const DocumentState& original, const QString& path);

    /// The existing files that a copy would overwrite with something else.
    QStringList replacedFiles() const;
    /// The edited headers that would be saved in their old place, because the includes would not find a copy. The
    /// original experiment uses them too.
    QStringList sharedHeaders() const;
    /// Writes the files, and returns the document at its new place. Throws a Failure.
    DocumentState write() const;

private:
    std::string rebased(const std::string& name) const;
    void rebaseIncludesAndData();
    void placeSources();
    std::string nameOfCopy(const OpenSource& source) const;
    void copyHeaderIfFound(std::size_t index);
    bool givesBareKernelItsJson() const;

    const DocumentState& m_original;
    DocumentState m_moved;     ///< its sources are in the same order as the original's
    std::set<int> m_copiedIds; ///< of the sources that are written in the new folder
};

} // namespace clwb::ui
