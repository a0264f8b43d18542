/* Panels on a CPU, where each step takes every row. */
enum { RUN = 256 }; /* slices that a share takes together, so that it reads long streams */

FUNCTION void take_step(Arguments job, Panel panel, Index share, Value *state, Index step)
{
    int result = job.results[step], end = last_slice(panel, result);
    for (Index first = panel.first_slice + share * RUN; first < end; first += job.shares * RUN)
        for (Index index = first; index < smaller(first + RUN, end); index++)
            take_row(&job, &panel, state, step, result, job.slices[index]);
}

FUNCTION void run_block(Arguments job, Index block, void *scratch)
{
    Panel panel = job.panels[block / job.shares];
    Index share = block % job.shares;
    Value *state = IN_SCRATCH ? scratch : job.state + panel.state;
    if (job.first_step == 0)
        for (Index row = panel.live * share / job.shares;
             row < panel.live * (share + 1) / job.shares; row++)
            for (int c = 0; c < COLUMNS; c++)
                start_entry(job, panel, state, (int)row, c);
    for (Index step = job.first_step ? job.first_step : 1; step <= job.last_step; step++)
        take_step(job, panel, share, state, step);
}
