/* Which variables grow step by step. docs/report-details.md states the rule. */
#pragma once

struct heap;

/* Sets `grows` and `is_of_mpi_setup`, once the variables have their figures. */
void heap_judge_courses(struct heap *heap);
