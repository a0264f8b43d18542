/* A run as one JSON object. A key is null where it does not apply, except that "value" and "path"
 * are left out. */
#include <math.h>

#include "cli/run.h"

/* A byte that is not UTF-8 is given as the Latin-1 character, which it most often is. */
static void print_span(Span text)
{
    putchar('"');
    while (text.at < text.end) {
        uint8_t byte = *text.at;
        int length = utf8_length(text.at);
        if (byte == '"' || byte == '\\')
            putchar('\\');
        if (length == 0 || byte < ' ' || byte == 0x7f)
            printf("\\u%04x", byte);
        else
            fwrite(text.at, 1, length, stdout);
        text.at += larger(length, 1);
    }
    putchar('"');
}

/* `key` comes with the punctuation before it, here and below. */
static void print_string(const char *key, const char *value)
{
    printf("%s%s", key, value ? "" : "null");
    if (value)
        print_span(span_of(value));
}

static void print_real(const char *key, bool applies, double value)
{
    char text[NUMBER_ROOM];
    *print_double(text, value) = '\0';
    printf("%s%s", key, applies && isfinite(value) ? text : "null");
}

static void print_count(const char *key, bool applies, int64_t count)
{
    printf(applies ? "%s%ld" : "%snull", key, count);
}

static void print_plan(const Run *run, const matpow_report *report, bool ran)
{
    print_string(", \"device\": ", run->device.kind);
    print_string(", \"device_name\": ", run->device.name);
    print_string(", \"dtype\": ", run->arithmetic);
    print_string(", \"method\": ", report->method);
    printf(", \"kernels\": %s", report->method ? "[" : "null");
    for (int i = 0; i < report->kernel_count; i++)
        print_string(i ? ", " : "", report->kernels[i]);
    fputs(report->method ? "]" : "", stdout);
    print_count(", \"products\": ", ran, report->products);
    print_count(", \"steps\": ", ran, report->steps);
    print_count(", \"launches\": ", ran, report->launches);
    print_count(", \"compiled\": ", ran, report->compiled);
    print_count(", \"ranks\": ", ran, 1 + run->helpers);
}

static void print_ranks(const char *comma, const Run *run, const Rank *ranks)
{
    printf("%s[", comma);
    for (int64_t i = 0; i < run->top; i++) {
        char room[NUMBER_ROOM];
        print_string(i ? ", {\"node\": " : "{\"node\": ",
                     node_label(&run->matrix.nodes, ranks[i].node, room));
        print_real(", \"score\": ", true, ranks[i].score);
        putchar('}');
    }
    putchar(']');
}

static void print_results(const Run *run)
{
    print_real(", \"saturation\": ", run->ranks, run->walk.saturation);
    print_real(", \"error_bound\": ", run->ranks, run->walk.error_bound);
    printf(", \"top\": %s", !run->ranks ? "null" : run->scores.batched ? "[" : "");
    for (int64_t query = 0; run->ranks && query < run->scores.count; query++)
        print_ranks(query ? ", " : "", run, run->ranks + query * run->top);
    printf("%s, \"compare\": ", run->scores.batched ? "]" : "");
    print_string(run->comparison.baseline ? "{\"baseline\": " : "", run->comparison.baseline);
    if (run->comparison.baseline) {
        print_real(", \"max_error\": ", true, run->comparison.max_error);
        print_real(", \"seconds\": ", true, run->comparison.seconds);
        putchar('}');
    }
}

static void print_answer(const Run *run)
{
    char room[NUMBER_ROOM];
    if (run->value)
        printf(", \"value\": %s", run->value);
    if (run->expression)
        print_string(", \"value\": ", run->expression);
    if (!run->has_path)
        return;
    fputs(", \"path\": [", stdout);
    for (int64_t i = 0; i < run->path.count; i++)
        print_string(i ? ", " : "", node_label(&run->matrix.nodes, run->path.nodes[i], room));
    putchar(']');
}

static void print_seconds(const Run *run, const matpow_report *report, bool ran)
{
    print_real(", \"seconds\": {\"read\": ", run->matrix.name, run->read_seconds);
    print_real(", \"prepare\": ", ran, report->seconds.prepare);
    print_real(", \"compile\": ", ran, report->seconds.compile);
    print_real(", \"transfer\": ", ran, report->seconds.transfer);
    print_real(", \"compute\": ", ran, report->seconds.compute);
    print_real(", \"write\": ", ran, run->write_seconds);
    putchar('}');
}

static void print_notes(const Run *run, const matpow_report *report, const char *text)
{
    const char *comma = "";
    fputs(", \"notes\": [", stdout);
    for (int i = 0; i < run->note_count + report->note_count; i++, comma = ", ")
        print_string(comma,
                     i < run->note_count ? run->notes[i] : report->notes[i - run->note_count]);
    for (; text && *text; comma = ", ") {
        Span line = {text, strchrnul(text, '\n')};
        fputs(comma, stdout);
        print_span(line);
        text = line.end + (*line.end != '\0');
    }
    putchar(']');
}

void print_json(const Run *run, const char *text)
{
    const matpow_report *report = &run->work;
    bool ran = report->method && !run->request->strategy.explain_only;
    print_string("{\"operation\": ", run->operation);
    print_count(", \"n\": ", run->matrix.name, run->matrix.rows);
    print_count(", \"entries\": ", run->matrix.name, run->summary.entries);
    print_plan(run, report, ran);
    print_results(run);
    print_answer(run);
    print_seconds(run, report, ran);
    print_notes(run, report, text);
    puts("}");
}
