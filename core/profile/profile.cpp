#include "core/profile/profile.h"
