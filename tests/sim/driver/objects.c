/* The list of live objects, against which handles are checked and leaks are found. */
#include "sim/driver/driver.h"

#include <stdlib.h>

static Object *objects; /* newest first */

void *object_create(const Class *class, size_t size)
{
    Object *object = zeroed(size);
    *object = (Object){class, current_context(), objects};
    counters.live_objects++;
    return objects = object;
}

void *object_next(const Class *class, const void *previous)
{
    Object *object = previous ? ((const Object *)previous)->next : objects;
    while (object && object->class != class)
        object = object->next;
    return object;
}

CUresult object_check(const Class *class, const void *handle)
{
    Object *object = object_next(class, nullptr);
    while (object && object != handle)
        object = object_next(class, object);
    if (!object)
        return misuse(CUDA_ERROR_INVALID_HANDLE, "there is no such %s", class->name);
    if (current_context() && object->context != current_context())
        return misuse(CUDA_ERROR_INVALID_CONTEXT, "the %s is another context's", class->name);
    return CUDA_SUCCESS;
}

static void destroy(Object *object)
{
    Object **link = &objects;
    while (*link != object)
        link = &(*link)->next;
    *link = object->next;
    counters.live_objects--;
    if (object->class->release)
        object->class->release(object);
    free(object);
}

CUresult object_destroy(const Class *class, void *handle, CUresult status)
{
    TRY(object_check(class, handle));
    destroy(handle);
    return status;
}

void objects_report_leaks(CUcontext context, const char *when)
{
    for (Object *object = objects, *next; object; object = next) {
        next = object->next;
        if (object->context != context)
            continue;
        report(CUDA_SUCCESS, "leak at %s: %s", when, object->class->name);
        destroy(object);
    }
}
