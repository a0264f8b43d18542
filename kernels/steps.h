/* Several steps in one launch, which is sound only where one block takes the whole graph. */
FUNCTION void run_block(Arguments step, Index block)
{
    for (Index turn = 0; turn < step.turns; turn++) {
        take_step(step, block);
        block_barrier();
        Arguments last = step;
        step.next_shares = last.shares, step.shares = last.next_shares;
        step.next_totals = last.totals, step.totals = last.next_totals;
        step.starting = false;
    }
}
