/* This process's entries in the journal of 'phase run': see profile/contracts/journal.h. */
#pragma once

/* From a writer job, after each profile. `folder` is empty if none was written, for a reason that the user
 * knows. */
void journal_note_written(const char *folder, const char *subfolder);
