/* Ends the processes that a target leaves behind, however they detach and however we end. */
#ifndef SORTFUZZ_STRAYS_H
#define SORTFUZZ_STRAYS_H

/* Starts the process that does it. Call this once, before there is any thread. */
void strays_watch(void);

/* For a new child: it and all that descend from it will be ended. */
void strays_tag_self(void);

#endif
