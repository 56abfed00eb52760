#pragma once

#include <QString>

#include <map>
#include <string>

namespace clwb::ui {

// The variables that the user wants the runner started with, such as POCL_DEVICES.

std::map<std::string, std::string> savedEnvironment();
void saveEnvironment(const std::map<std::string, std::string>& environment);

/// A line for each, as NAME=VALUE.
QString environmentText(const std::map<std::string, std::string>& environment);
/// Parses NAME=VALUE lines, which may have a shell's `export` and quotes. Throws a Failure that names a bad line.
std::map<std::string, std::string> parseEnvironment(const QString& text);

} // namespace clwb::ui
