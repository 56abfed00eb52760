#pragma once

#include "core/capture/listing.h"

#include <QStringList>

namespace clwb::ui {

/// The folder of the capture that the user means by this path: a folder, or a listing. Empty for any other file.
QString captureFolderAt(const QString& path);

/// Makes a folder in `parent` that is named after the program and the time, and that only the user can enter. Throws
/// a Failure.
QString makeCaptureFolder(const QString& parent, const QString& program);

/// Removes the listing and its launches' folders, and then the folder unless it holds something else. Throws a Failure.
void removeCapture(const QString& folder, const capturing::Listing& listing);

/// The latest first, without those that are gone.
QStringList recentCaptures();
void addToRecentCaptures(const QString& folder);

} // namespace clwb::ui
