/* Stream order: how far the host has waited on each stream. */
#include "sim/base/order.h"

#include "sim/base/storage.h"

Moment present;
static uint64_t *waited;
static int stream_count;

Moment order_new_stream()
{
    *APPEND(waited, stream_count) = 0;
    return (Moment){.stream = stream_count - 1};
}

void order_wait(Moment moment)
{
    if (!order_is_past(moment))
        waited[moment.stream] = moment.ticket;
}

bool order_is_past(Moment moment)
{
    return moment.ticket == 0 || moment.ticket <= waited[moment.stream];
}
