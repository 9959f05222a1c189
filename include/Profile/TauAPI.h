/* A third name of TAU.h, which some programs include. */
#include "../TAU.h"
