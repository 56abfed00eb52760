#include "core/replay/replay.h"
