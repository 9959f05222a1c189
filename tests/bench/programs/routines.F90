! Empty routines for pairs.F90. This file is built twice, for each way to give them timers.
#ifdef REWRITTEN
subroutine rewritten_routine()
end subroutine
#else
#define EMPTY(name) subroutine name(); end subroutine
EMPTY(hooked0)
EMPTY(hooked1)
EMPTY(hooked2)
EMPTY(hooked3)
EMPTY(hooked4)
EMPTY(hooked5)
EMPTY(hooked6)
EMPTY(hooked7)
#endif
