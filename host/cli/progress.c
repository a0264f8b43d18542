/* The progress bar. */
#include "cli/progress.h"

#include "cli/run.h"

#define ERASE_TO_END "\033[K"

void progress_begin(Progress *progress, int64_t parts)
{
    *progress = (Progress){progress->wanted, parts, .started = seconds_now()};
}

bool progress_show(void *state, double share_of_part)
{
    enum { COLUMNS = 30 };
    const double patience = 1, interval = 0.1;
    Progress *progress = state;
    double now = seconds_now(), elapsed = now - progress->started;
    if (!progress->wanted || !progress->parts || elapsed < patience ||
        now - progress->drawn < interval)
        return true;
    double share = ((double)progress->parts_done + share_of_part) / (double)progress->parts;
    fputc('\r', stderr);
    for (int column = 0; column < COLUMNS; column++)
        fputs(column + 1 <= share * COLUMNS ? "█" : "░", stderr);
    fprintf(stderr, " %3.0f%% after %s" ERASE_TO_END, 100 * share, as_duration(elapsed).text);
    progress->drawn = now;
    return true;
}

void progress_next_part(Progress *progress)
{
    if (++progress->parts_done < progress->parts)
        progress_show(progress, 0);
    else
        progress_erase(progress);
}

void progress_erase(Progress *progress)
{
    if (progress->drawn > 0)
        fputs("\r" ERASE_TO_END, stderr);
    progress_begin(progress, 0);
}
