/* Walking the table of families, so that a new kernel is tested without anyone adding it. */
#pragma once

/* Calls visit with each name that strategy.kernel takes: every shape, or only every family. */
void for_each_kernel(bool gpu, bool every_shape, void (*visit)(void *state, const char *name),
                     void *state);
