#pragma once

#include "ui/window/commands.h"

namespace clwb::ui {

class FileCommands;
class PageStack;
class Session;

/// The pages, the panels and their layouts, the editor's zoom and the theme. It also adds the pages to `pages`.
void addViewMenu(Commands& commands, Session& session, FileCommands& files, PageStack& pages);

} // namespace clwb::ui
