#pragma once

#include <QStringList>

namespace clwb::ui {

/// What to capture, as the user typed it.
struct CaptureRequest {
    QString program;
    QString arguments;   ///< see splitArguments()
    QString folder;      ///< where the program runs
    QString environment; ///< see parseEnvironment()
    QString kernels;
    QString launches;
    QString budget;
    QString capturesFolder; ///< each capture gets a new folder in this one

    /// The program and its arguments. Throws a Failure.
    QStringList command() const;
    /// The flags of `clwb capture` that say what to keep. Throws a Failure.
    QStringList keepingFlags() const;
    /// Absolute. Throws a Failure if there is no such folder.
    QString workingFolder() const;
    /// Absolute.
    QString parentOfCaptures() const;
};

CaptureRequest savedCaptureRequest();
void saveCaptureRequest(const CaptureRequest& request);

/// Splits at white space, with a shell's quotes and backslashes. Nothing is expanded. Throws a Failure.
QStringList splitArguments(const QString& text);
/// A text that splitArguments(), and a shell too, turns back into these words.
QString joinArguments(const QStringList& words);

} // namespace clwb::ui
