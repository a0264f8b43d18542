/* The matpow_gpu command. */
#include "cli/command.h"

int main(int count, char **arguments)
{
    Error error = {};
    Request request;
    if (request_parse(count, arguments, &request, &error))
        command_perform(&request, &error);
    return command_finish(&error);
}
