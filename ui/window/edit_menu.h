#pragma once

#include "ui/window/commands.h"

namespace clwb::ui {

class Document;
class PageStack;

/// Undo, searching, and moving about in the sources.
void addEditMenu(Commands& commands, Document& document, PageStack& pages);

} // namespace clwb::ui
