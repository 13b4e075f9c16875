#include "rtl/design/design.h"

#include <string.h>

#include "io/file.h"
#include "rtl/design/preprocess.h"

enum { MOST_NAMED = 40 };

/* One file of the design. */
typedef struct {
    const rtl_source_t *ours; /* NULL for the user's */
    const char *path;         /* the user's file; for ours, their exact copy of it, if any */
    GBytes *text;
    outline_t *outline;
    bool is_replaced;
    bool is_used;  /* the top reaches it */
    bool is_built; /* it is used, or it has something that cannot safely be left out */
    bool is_placed;
} part_t;

typedef struct {
    rtl_design_t *design;
    project_t *project;
    GArray *ours;
    GArray *parts; /* the user's, and then ours */
} gathering_t;

// NOLINTBEGIN(bugprone-macro-parentheses): `part` is declared
#define EACH_PART(part, gathering)                          \
    for (part_t *part = (part_t *)(gathering)->parts->data; \
         part < (part_t *)(gathering)->parts->data + (gathering)->parts->len; part++)
// NOLINTEND(bugprone-macro-parentheses)

static void clear_part(void *element) {
    part_t *part = element;
    g_bytes_unref(part->text);
    outline_free(part->outline);
}

static void gathering_clear(gathering_t *gathering) {
    g_array_unref(gathering->parts);
    g_array_unref(gathering->ours);
    project_free(gathering->project);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gathering_t, gathering_clear)

static char *stem_of(const char *path) {
    char *name = g_path_get_basename(path);
    name[strcspn(name, ".")] = '\0';
    return name;
}

static part_t part_of(const rtl_source_t *ours, const char *path, GBytes *text) {
    size_t length = 0;
    const char *bytes = g_bytes_get_data(text, &length);
    return (part_t){ours, path, g_bytes_ref(text), .outline = outline_of(bytes, length)};
}

/* ---- Reading ---- */

static bool read_request(project_t *project, const rtl_request_t *request, GError **error) {
    for (char *const *folder = request->include_folders; folder && *folder; folder++)
        if (!project_add_search_folder(project, *folder, error))
            return false;
    for (char *const *place = request->places; place && *place; place++)
        if (!project_add(project, *place, error))
            return false;
    /* The last definition counts, and the command line outranks a list. */
    for (char *const *define = request->defines; define && *define; define++)
        g_ptr_array_add(project->defines, g_strdup(*define));
    return true;
}

/* An exact copy of one of ours needs no preprocessor, and shares our built models. */
static bool claim_copy(gathering_t *gathering, const char *path) {
    g_autoptr(GBytes) text = file_read(path, NULL);
    EACH_PART (part, gathering) {
        if (text && part->ours->kind == RTL_SOURCE_MODULE && !part->path &&
            g_bytes_equal(part->text, text))
            return (part->path = path) != NULL;
    }
    return false;
}

static bool read_user_parts(gathering_t *gathering, GError **error) {
    GArray *parts = gathering->parts;
    while (!g_array_index(parts, part_t, 0).ours)
        g_array_remove_index(parts, 0);
    EACH_PART (part, gathering)
        part->path = NULL;
    g_autoptr(GPtrArray) paths = project_reading_order(gathering->project);
    for (guint i = 0; i < paths->len;) {
        if (claim_copy(gathering, paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
        else
            i++;
    }
    g_autoptr(GPtrArray) texts =
        preprocess(gathering->project, paths, gathering->design->labels, error);
    for (guint i = 0; texts && i < texts->len; i++) {
        part_t part = part_of(NULL, paths->pdata[i], texts->pdata[i]);
        g_array_insert_val(parts, i, part);
    }
    return texts != NULL;
}

/* ---- What the design uses ---- */

static part_t *declarer_of(const gathering_t *gathering, const char *unit) {
    EACH_PART (part, gathering)
        if (g_hash_table_contains(part->outline->units, unit))
            return part;
    return NULL;
}

static void reach(gathering_t *gathering, part_t *from, bool is_used) {
    if (from->is_replaced || from->is_built)
        return;
    from->is_built = true;
    from->is_used = is_used;
    EACH_PART (part, gathering)
        if (outline_mentions(from->outline, part->outline->units))
            reach(gathering, part, is_used);
}

static void mark_parts(gathering_t *gathering) {
    EACH_PART (part, gathering) {
        g_autofree char *module = part->ours ? stem_of(part->ours->name) : NULL;
        part->is_replaced = module && declarer_of(gathering, module) != part;
        part->is_used = part->is_built = false;
    }
    EACH_PART (part, gathering)
        if ((part->ours && part->ours->kind == RTL_SOURCE_BRIDGE) ||
            g_hash_table_contains(part->outline->words, "bind"))
            reach(gathering, part, true);
    EACH_PART (part, gathering)
        if (part->outline->has_more || g_hash_table_size(part->outline->units) == 0)
            reach(gathering, part, false);
}

static bool is_wanted(const gathering_t *gathering, const project_file_t *spare) {
    GHashTableIter units;
    void *unit;
    for (g_hash_table_iter_init(&units, spare->outline->units);
         g_hash_table_iter_next(&units, &unit, NULL);) {
        const part_t *declarer = declarer_of(gathering, unit);
        if (declarer && declarer->ours && !declarer->path && spare->may_replace)
            return true;
        if (declarer)
            continue;
        EACH_PART (part, gathering)
            if (part->is_built && g_hash_table_contains(part->outline->words, unit))
                return true;
    }
    return false;
}

static bool has_file(const GPtrArray *paths, const char *path) {
    for (guint i = 0; i < paths->len; i++)
        if (is_same_file(paths->pdata[i], path))
            return true;
    return false;
}

/* Returns whether the project has gained a file. */
static bool add_wanted_spares(gathering_t *gathering, GError **error) {
    project_t *project = gathering->project;
    guint before = project->files->len;
    for (guint i = 0; i < project->spares->len; i++) {
        const project_file_t *spare = file_at(project->spares, i);
        if (is_wanted(gathering, spare) && !project_add_file(project, spare->path, error))
            return false;
    }
    return project->files->len > before;
}

static bool read_parts(gathering_t *gathering, GError **error) {
    for (guint i = 0; i < gathering->ours->len; i++) {
        const rtl_source_t *ours = &g_array_index(gathering->ours, rtl_source_t, i);
        if (g_str_has_suffix(ours->name, ".sv"))
            g_array_append_vals(gathering->parts, (part_t[]){part_of(ours, NULL, ours->text)}, 1);
    }
    do {
        if (!read_user_parts(gathering, error))
            return false;
        mark_parts(gathering);
    } while (add_wanted_spares(gathering, error));
    return !*error;
}

/* ---- Refusing a design in which ours would stand in for theirs unnoticed ---- */

static bool check_module(const gathering_t *gathering, const part_t *ours, GError **error) {
    g_autofree char *module = stem_of(ours->ours->name);
    const char *first = ours->path;
    EACH_PART (part, gathering) {
        if (part->ours)
            continue;
        g_autofree char *stem = stem_of(part->path);
        bool declares = g_hash_table_contains(part->outline->units, module);
        if (declares && ours->ours->kind == RTL_SOURCE_BRIDGE)
            return FAIL(error, "%s declares %s, which cannot be replaced", part->path, module);
        if (declares && first)
            return FAIL(error, "both %s and %s declare %s", first, part->path, module);
        first = declares ? part->path : first;
        if (strcmp(stem, module) == 0 && !ours->is_replaced)
            return FAIL(error, "%s does not declare the module %s", part->path, module);
    }
    return true;
}

static bool check_parts(const gathering_t *gathering, const char *place, GError **error) {
    bool replaces = false;
    EACH_PART (part, gathering) {
        if (part->ours && !check_module(gathering, part, error))
            return false;
        replaces |= part->ours && (part->is_replaced || part->path);
    }
    if (replaces || !place)
        return true;
    for (guint i = 0; i < gathering->project->spares->len; i++) {
        const project_file_t *spare = file_at(gathering->project->spares, i);
        EACH_PART (part, gathering)
            if (part->ours && outline_mentions(part->outline, spare->outline->units))
                return FAIL(error, "%s replaces none of the RTL; to use %s, name it or its folder",
                            place, spare->path);
    }
    return FAIL(error,
                "%s replaces none of the RTL: a file must declare one of the modules that 'tenpin "
                "rtl-export' writes, such as tenpin_tlb",
                place);
}

/* ---- The result ---- */

/* A package must be read before whatever uses it. */
static void place(gathering_t *gathering, part_t *part) {
    if (part->is_placed || !part->is_built)
        return;
    part->is_placed = true;
    EACH_PART (other, gathering)
        if (outline_mentions(part->outline, other->outline->packages))
            place(gathering, other);
    GArray *sources = gathering->design->sources;
    rtl_source_t source = {NULL, g_bytes_ref(part->text), RTL_SOURCE_USER};
    if (part->ours) {
        source.name = g_strdup(part->ours->name);
        source.kind = part->ours->kind;
    } else {
        source.name = g_strdup_printf("part-%u.%s", sources->len,
                                      has_extension(part->path, ".v") ? "v" : "sv");
    }
    g_array_append_val(sources, source);
}

static void remark(rtl_design_t *design, const char *before, GPtrArray *names) {
    g_autoptr(GString) text = g_string_new(before);
    for (guint i = 0; i < MIN(names->len, MOST_NAMED); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : " ", (char *)names->pdata[i]);
    if (names->len > MOST_NAMED)
        g_string_append_printf(text, " and %u more", names->len - MOST_NAMED);
    if (names->len)
        g_ptr_array_add(design->remarks, g_strdup(text->str));
}

static void list_inputs(gathering_t *gathering) {
    rtl_design_t *design = gathering->design;
    g_ptr_array_extend(design->inputs, gathering->project->lists, (GCopyFunc)(void *)g_strdup,
                       NULL);
    g_autoptr(GList) included = g_hash_table_get_values(design->labels);
    for (const GList *path = included; path; path = path->next)
        g_ptr_array_add(design->inputs, g_strdup(path->data));
    EACH_PART (part, gathering) {
        if (part->ours && part->path) {
            g_ptr_array_add(design->inputs, g_strdup(part->path));
            g_hash_table_insert(design->labels, g_strdup(part->ours->name),
                                g_canonicalize_filename(part->path, NULL));
        }
    }
}

/* Hardware that cannot be used matters most, so it is named first. */
static int by_importance(const void *left, const void *right) {
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    return (is_vhdl_file(b) || is_verilog_file(b)) - (is_vhdl_file(a) || is_verilog_file(a));
}

static void name_unread_files(gathering_t *gathering) {
    rtl_design_t *design = gathering->design;
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (guint i = 0; i < gathering->project->seen->len; i++)
        if (!has_file(design->inputs, gathering->project->seen->pdata[i]))
            g_ptr_array_add(unread, gathering->project->seen->pdata[i]);
    g_ptr_array_sort(unread, by_importance);
    remark(design, "not read, and so not tested:", unread);
    remark(design, "options that have no effect here:", gathering->project->ignored_options);
    for (guint i = 0; i < unread->len; i++)
        if (is_vhdl_file(unread->pdata[i]) || is_verilog_file(unread->pdata[i]))
            g_ptr_array_add(design->inputs, g_strdup(unread->pdata[i]));
}

static void describe(gathering_t *gathering, const char *places) {
    rtl_design_t *design = gathering->design;
    g_autoptr(GPtrArray) replaced = g_ptr_array_new(),
                         added = g_ptr_array_new_with_free_func(g_free), unused = g_ptr_array_new();
    EACH_PART (part, gathering) {
        if (part->ours && (part->is_replaced || part->path))
            g_ptr_array_add(replaced, part->ours->name);
        if (part->ours)
            continue;
        bool replaces = false;
        EACH_PART (ours, gathering) {
            g_autofree char *module =
                ours->ours && ours->is_replaced ? stem_of(ours->ours->name) : NULL;
            if (!module || declarer_of(gathering, module) != part)
                continue;
            replaces = true;
            if (part->is_used)
                g_ptr_array_add(design->changed, g_steal_pointer(&module));
        }
        if (!part->is_used && g_hash_table_size(part->outline->units))
            g_ptr_array_add(unused, (void *)part->path);
        else if (!replaces)
            g_ptr_array_add(added, g_path_get_basename(part->path));
    }
    g_autofree char *replaces = g_strconcat(places, " replaces", NULL);
    g_autofree char *adds = g_strconcat(places, " adds", NULL);
    remark(design, replaces, replaced);
    remark(design, adds, added);
    remark(design, "nothing in the design uses the modules of", unused);
    list_inputs(gathering);
    name_unread_files(gathering);
}

rtl_design_t *rtl_design_gather(const rtl_request_t *request, GError **error) {
    g_autoptr(rtl_design_t) design = g_new(rtl_design_t, 1);
    *design = (rtl_design_t){
        .sources = rtl_own_sources(),
        .changed = g_ptr_array_new_with_free_func(g_free),
        .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .inputs = g_ptr_array_new_with_free_func(g_free),
        .remarks = g_ptr_array_new_with_free_func(g_free),
    };
    g_auto(gathering_t) gathering = {design, project_create(), rtl_own_sources(),
                                     g_array_new(false, false, sizeof(part_t))};
    g_array_set_clear_func(gathering.parts, clear_part);
    g_autofree char *places =
        request->places ? g_strjoinv(" with ", (char **)request->places) : NULL;
    if (!read_request(gathering.project, request, error) || !read_parts(&gathering, error) ||
        !check_parts(&gathering, places, error))
        return NULL;

    for (guint i = design->sources->len; i--;)
        if (g_str_has_suffix(g_array_index(design->sources, rtl_source_t, i).name, ".sv"))
            g_array_remove_index(design->sources, i);
    EACH_PART (part, &gathering)
        place(&gathering, part);
    design->has_access_time =
        g_hash_table_contains(declarer_of(&gathering, "tenpin_top")->outline->words, "unsettled");
    if (places)
        describe(&gathering, places);
    return g_steal_pointer(&design);
}

void rtl_design_free(rtl_design_t *design) {
    g_array_unref(design->sources);
    g_ptr_array_unref(design->changed);
    g_hash_table_unref(design->labels);
    g_ptr_array_unref(design->inputs);
    g_ptr_array_unref(design->remarks);
    g_free(design);
}

bool rtl_design_handles_data(const rtl_design_t *design) {
    static const char *const modules[] = {"tenpin_top", "tenpin_controller", "tenpin_mmu",
                                          "tenpin_walker", NULL};
    for (guint i = 0; i < design->changed->len; i++)
        if (g_strv_contains(modules, design->changed->pdata[i]))
            return true;
    return false;
}
