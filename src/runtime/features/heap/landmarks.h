/* A program that is not linked with libphase makes no call that says how far it has come. Its first
 * allocation from each site has to stand in for those. */
#pragma once

#include "profile/contracts/heap_probes.h"
#include "profile/heap.h"

/* Finds the frame of the main program, installs the signal handlers and looks at shared memory, each when its
 * time has come. True if the site has debug information. Keeps errno. */
bool landmarks_note_site(struct heap_site site, struct heap_probes *probes);
