/* cli/inspect/command.c: `tenpin inspect`: waits for the moment, takes the reports, and lets the
 * run end. */
#include <errno.h>
#include <inttypes.h>

#include "cli/commands.h"
#include "cli/inspect/callgrind.h"
#include "cli/inspect/gather.h"
#include "cli/inspect/print.h"
#include "io/quantity.h"
#include "runtime/inspect/profile.h"
#include "workloads/session.h"
#include "workloads/source_text.h"

typedef struct {
    const char *name;
    gather_fn *gather;
    print_fn *print;
} report_kind_t;

#define REPORT(name) {#name, gather_##name, print_##name},
static const report_kind_t KINDS[] = {INSPECT_REPORTS(REPORT)};

typedef struct {
    const options_t *options;
    machine_t *machine;
    GPtrArray *kinds; /* report_kind_t, each once */
    profile_t *profile;
    json_t *reports; /* NULL until the moment */
    json_t *costs;
    GError *error;

    /* --at */
    char *file;         /* NULL for any */
    const char *source; /* that file among the workload's, or NULL */
    uint64_t line, arrivals;
    bool is_line_checked;
    GHashTable *visits; /* line_visit_t, by frame that is on the line */
} inspection_t;

static void inspection_clear(inspection_t *inspection) {
    g_clear_pointer(&inspection->profile, profile_free);
    g_ptr_array_unref(inspection->kinds);
    g_hash_table_unref(inspection->visits);
    json_decref(inspection->reports);
    json_decref(inspection->costs);
    g_clear_error(&inspection->error);
    g_free(inspection->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(inspection_t, inspection_clear)

static bool wants(const inspection_t *inspection, gather_fn *gather) {
    for (guint i = 0; i < inspection->kinds->len; i++)
        if (((const report_kind_t *)inspection->kinds->pdata[i])->gather == gather)
            return true;
    return false;
}

static const char *usual_kinds(const options_t *options) {
    if (options->callgrind)
        return "profile";
    return options->of ? "object" : "stack,object";
}

static bool choose_kinds(inspection_t *inspection, GError **error) {
    const options_t *options = inspection->options;
    g_autofree char *given =
        options->reports ? g_strjoinv(",", options->reports) : g_strdup(usual_kinds(options));
    g_auto(GStrv) names = g_strsplit(given, ",", 0);
    g_autoptr(GString) choices = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        g_string_append_printf(choices, "%s%s", i ? "|" : "", KINDS[i].name);
    for (char **name = names; *name; name++) {
        unsigned index = 0;
        if (!choice_parse(choices->str, *name, &index, error)) {
            g_prefix_error(error, "--report: ");
            return false;
        }
        if (!wants(inspection, KINDS[index].gather))
            g_ptr_array_add(inspection->kinds, (void *)&KINDS[index]);
    }
    return true;
}

static bool read_options(inspection_t *inspection, GError **error) {
    const options_t *options = inspection->options;
    if (!(options->run.kind & WORKLOAD_PROGRAM))
        return FAIL(error, "inspect needs a C# program or an assembly, not %s",
                    workload_kind(options->run.kind)->name);
    if (!choose_kinds(inspection, error))
        return false;
    if (wants(inspection, gather_translate) && !options->of)
        return FAIL(error, "say what to translate: --of VARIABLE or --of ADDRESS");
    if (options->traffic && !wants(inspection, gather_profile))
        return FAIL(error, "--traffic belongs to --report profile");
    if (options->run.companions && (options->callgrind || wants(inspection, gather_profile)))
        return FAIL(error, "a profile is of one program, so it does not go with --with");
    if (!options->at)
        return !options->hit || FAIL(error, "--hit counts arrivals at a line, so it needs --at");
    const char *colon = strrchr(options->at, ':');
    inspection->file = colon ? g_strndup(options->at, colon - options->at) : NULL;
    inspection->source = colon ? source_given_as(&options->run, inspection->file) : NULL;
    return quantity_parse(QUANTITY_NUMBER, colon ? colon + 1 : options->at, 1, UINT32_MAX,
                          &inspection->line, NULL) ||
           FAIL(error, "--at: '%s' is not of the form FILE:LINE", options->at);
}

static json_t *describe_moment(const program_step_t *step, const char *event) {
    place_t place = inspect_place(step->runtime);
    return json_pack("{s:s, s:I, s:i, s:s*, s:s*, s:o*}", "event", event, "cycle",
                     (json_int_t)step->cycle, "thread", step->thread, "method", place.name, "file",
                     place.file, "line", place.file ? json_integer(place.line) : NULL);
}

static void take_reports(inspection_t *inspection, const program_step_t *step, const char *event) {
    scene_t scene = {inspection->options, step->runtime};
    inspection->reports = json_pack("{s:o}", "at", describe_moment(step, event));
    for (guint i = 0; i < inspection->kinds->len && !inspection->error; i++) {
        const report_kind_t *kind = inspection->kinds->pdata[i];
        json_object_set_new(inspection->reports, kind->name,
                            kind->gather(&scene, &inspection->error));
    }
    /* Without --at, a profile goes on to the very end. */
    if (inspection->options->at && inspection->profile)
        inspection->costs = profile_report(inspection->profile);
    if (inspection->options->at || !inspection->profile)
        stop_following(step->runtime);
}

static bool is_the_file(const char *file, const void *context) {
    const inspection_t *inspection = context;
    const char *path = source_path(&inspection->options->run, file);
    if (inspection->source)
        return path == inspection->source;
    return !inspection->file || is_same_source(path, inspection->file);
}

/* Before the end, the file may yet turn up in an assembly that is not loaded. */
static bool check_line(inspection_t *inspection, runtime_t *rt, bool at_end) {
    const char *at = inspection->options->at;
    GError **error = &inspection->error;
    uint32_t next = inspect_next_line(rt, is_the_file, inspection, (uint32_t)inspection->line);
    inspection->is_line_checked = true;
    if (next == inspection->line)
        return true;
    if (next)
        return FAIL(error, "--at %s: no statement starts on that line; the next is on line %u", at,
                    next);
    if (inspect_next_line(rt, is_the_file, inspection, 1))
        return FAIL(error, "--at %s: no statement starts on or after that line", at);
    return !at_end || FAIL(error, "--at %s: the program has no symbols for such a file", at);
}

/* A line's later statements, such as the parts of a `for`, belong to the same arrival. */
static bool arrives(inspection_t *inspection, const program_step_t *step) {
    place_t place = inspect_place(step->runtime);
    void *frame = GUINT_TO_POINTER(place.frame);
    if (step->kind != STEP_LINE || place.line != inspection->line ||
        !is_the_file(place.file, inspection)) {
        if (g_hash_table_size(inspection->visits))
            g_hash_table_remove(inspection->visits, frame);
        return false;
    }
    line_visit_t *visit = g_hash_table_lookup(inspection->visits, frame);
    if (visit)
        return line_begins_again(visit, place.il_offset);
    g_hash_table_insert(inspection->visits, frame, visit = g_new0(line_visit_t, 1));
    visit->il_offset = place.il_offset;
    return true;
}

static void await_line(inspection_t *inspection, const program_step_t *step) {
    const options_t *options = inspection->options;
    if (step->kind == STEP_END && check_line(inspection, step->runtime, true)) {
        if (inspection->arrivals)
            g_set_error(&inspection->error, TENPIN_ERROR, 0,
                        "--hit %" PRIu64 ": the last arrival at %s was number %" PRIu64,
                        options->hit, options->at, inspection->arrivals);
        else
            g_set_error(&inspection->error, TENPIN_ERROR, 0, "--at %s: that line never ran",
                        options->at);
    }
    if (step->kind == STEP_PREPARING && !inspection->is_line_checked)
        check_line(inspection, step->runtime, false);
    if ((step->kind == STEP_LINE || step->kind == STEP_CALL) && arrives(inspection, step) &&
        ++inspection->arrivals >= options->hit)
        take_reports(inspection, step, "line");
}

/* The end is taken while there is still a stack to show. */
static void await_end(inspection_t *inspection, const program_step_t *step) {
    if (step->kind == STEP_RETURN && inspect_is_last_call(step->runtime))
        take_reports(inspection, step, "return");
    else if (step->kind == STEP_THROW && !step->is_caught)
        take_reports(inspection, step, "exception");
    else if (step->kind == STEP_END)
        take_reports(inspection, step, "end");
}

/* Only the steps that can be the moment, or that tell one arrival from the next. */
static step_filter_t steps_needed(const inspection_t *inspection) {
    const unsigned always = 1 << STEP_END | 1 << STEP_PREPARING;
    if (!inspection->options->at)
        return (step_filter_t){.skipped_kinds = ~(always | 1 << STEP_RETURN | 1 << STEP_THROW),
                               .only_main = true};
    return (step_filter_t){.skipped_kinds = ~(always | 1 << STEP_LINE | 1 << STEP_CALL),
                           .line = (uint32_t)inspection->line,
                           .only_that_line = inspection->options->hit <= 1};
}

static void on_step(void *context, const program_step_t *step) {
    inspection_t *inspection = context;
    if (inspection->profile)
        profile_step(inspection->profile, step);
    else
        narrow_steps(step->runtime, steps_needed(inspection));
    if (!inspection->reports && inspection->options->at)
        await_line(inspection, step);
    else if (!inspection->reports)
        await_end(inspection, step);
    if (inspection->profile && step->kind == STEP_END && !inspection->costs)
        inspection->costs = profile_report(inspection->profile);
    if (inspection->error && step->kind != STEP_END) {
        stop_following(step->runtime);
        machine_halt(inspection->machine, HALT_REQUESTED, "the report cannot be made");
    }
}

static const char *spell_event(const char *event) {
    if (strcmp(event, "line") == 0)
        return "Before a line runs";
    if (strcmp(event, "return") == 0)
        return "As Main returns";
    return strcmp(event, "exception") == 0 ? "As an unhandled exception is thrown"
                                           : "At the end of the run";
}

static void print_moment(sheet_t *sheet, const json_t *at) {
    const char *moment = spell_event(text_at(at, "event"));
    sheet_table(sheet, "ll");
    sheet_row(sheet, "%s%s%s, at cycle %s", moment, if_has(at, "method", ", in "),
              text_at(at, "method"), sheet_count(sheet, at, "cycle"));
    if (has(at, "file"))
        sheet_row(sheet, "%s\t%s", sheet_place(sheet, at), sheet_source(sheet, at));
}

static void write_reports(const inspection_t *inspection, sink_t *sink) {
    if (wants(inspection, gather_profile))
        json_object_set(inspection->reports, "profile", inspection->costs);
    if (inspection->options->json) {
        /* On standard output it is the one line that follows the program's own. */
        g_autofree char *text =
            json_dumps(inspection->reports, sink->final_path ? JSON_INDENT(1) : 0);
        sink_puts(sink, text);
        sink_puts(sink, "\n");
        return;
    }
    g_autoptr(sheet_t) sheet = sheet_new(inspection->options, sink);
    /* Without --at, a profile and the IL belong to no one moment. */
    guint timeless = wants(inspection, gather_profile) + wants(inspection, gather_il);
    if (inspection->options->at || inspection->kinds->len > timeless)
        print_moment(sheet, json_object_get(inspection->reports, "at"));
    for (guint i = 0; i < inspection->kinds->len; i++) {
        const report_kind_t *kind = inspection->kinds->pdata[i];
        kind->print(sheet, json_object_get(inspection->reports, kind->name));
    }
}

static int conclude(const inspection_t *inspection, ending_t ending, sink_t *sink,
                    sink_t *callgrind) {
    /* The run's own failure has been told, and is the cause of ours. */
    if (is_failure(ending))
        return ending.status;
    if (inspection->error) {
        int status = cannot(inspection->error);
        return ending.cut_short ? ending.status : status;
    }
    if (!inspection->reports)
        return ending.status;
    g_autoptr(GError) error = NULL;
    write_reports(inspection, sink);
    if (callgrind)
        write_callgrind(callgrind, inspection->costs, inspection->options);
    if (callgrind && !sink_commit(callgrind, &error))
        return cannot(error);
    return sink_commit(sink, &error) || sink->error_number == EPIPE ? ending.status : cannot(error);
}

int command_inspect(const options_t *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(session_t) session = NULL; /* outlives the profile, which may hold a probe */
    g_auto(inspection_t) inspection = {.options = options,
                                       .kinds = g_ptr_array_new(),
                                       .visits = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (!read_options(&inspection, &error) || !(session = session_open(&options->run, &error)))
        return cannot(error);
    g_autoptr(sink_t) sink = sink_open(options->output ? options->output : "-", &error);
    g_autoptr(sink_t) callgrind =
        sink && options->callgrind ? sink_open(options->callgrind, &error) : NULL;
    if (error)
        return cannot(error);

    inspection.machine = session_machine(session);
    if (callgrind || wants(&inspection, gather_profile))
        inspection.profile = profile_new(inspection.machine, options->traffic);
    ending_t ending =
        session_run(session, &(workload_watch_t){.context = &inspection, .on_step = on_step});
    return session_report(session, conclude(&inspection, ending, sink, callgrind), NULL);
}
