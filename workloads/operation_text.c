#include "workloads/operation_text.h"

#include <inttypes.h>

/* A reset cuts a request short after at most as long as the slowest one takes. */
enum { LONGEST_INTERRUPTED = 10000000, LONGEST_PAUSE = 1000000000 };

static bool is_word(const char *word, const char *name) {
    return word && g_ascii_strcasecmp(word, name) == 0;
}

bool word_parse(quantity_t kind, const char *text, uint32_t least, uint32_t most, uint32_t *value,
                GError **error) {
    uint64_t wide = 0;
    bool parsed = quantity_parse(kind, text, least, most, &wide, error);
    *value = (uint32_t)wide;
    return parsed;
}

static bool parse_address(const char *word, uint32_t *address, GError **error) {
    return word_parse(QUANTITY_NUMBER, word, 0, UINT32_MAX, address, error);
}

static bool parse_access(char **words, operation_t *access, GError **error) {
    access->accessor = is_word(*words, "supervisor") ? ACCESSOR_SUPERVISOR
                       : is_word(*words, "physical") ? ACCESSOR_PHYSICAL
                                                     : ACCESSOR_USER;
    words += access->accessor != ACCESSOR_USER;
    access->write = is_word(*words, "write");
    guint count = g_strv_length(words), least = access->write ? 3 : 2;
    if (!(access->write || is_word(*words, "read")) || count < least || count > least + 1)
        return FAIL(error, "expected 'read ADDRESS [SIZE]' or 'write ADDRESS VALUE [SIZE]'");
    access->size = sizeof(uint32_t);
    if (!parse_address(words[1], &access->address, error) ||
        (words[least] &&
         !word_parse(QUANTITY_SIZE, words[least], 1, PAGE_BYTES, &access->size, error)))
        return false;
    if (access->accessor == ACCESSOR_PHYSICAL && operation_last_part(access) != access->address)
        return FAIL(error, "a physical access must stay within one frame of 4K");
    uint64_t most = UINT64_MAX >> (64 - 8 * MIN(access->size, sizeof most));
    return !access->write ||
           quantity_parse(QUANTITY_NUMBER, words[2], 0, most, &access->value, error);
}

static bool parse_flag(const char *word, operation_t *entry, GError **error) {
    const char *equals = strchr(word, '=');
    g_autofree char *name = g_strndup(word, equals ? (size_t)(equals - word) : strlen(word));
    if (equals && !entry->strobe && (is_word(name, "cr3") || is_word(name, "invlpg"))) {
        entry->strobe = is_word(name, "cr3") ? OPERATION_CR3 : OPERATION_INVLPG;
        return parse_address(equals + 1, &entry->operand, error);
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned bit = 0; bit < PAGE_SHIFT; bit++) {
        const char *flag = entry_flag_name(UINT32_MAX, bit);
        if (flag && is_word(word, flag)) {
            entry->value |= 1U << bit;
            return true;
        }
        if (flag)
            g_string_append_printf(names, "%s, ", flag);
    }
    return FAIL(error, "'%.40s' is not one of: %sand either cr3=ADDRESS or invlpg=ADDRESS", word,
                names->str);
}

static bool parse_entry(char **words, operation_t *entry, GError **error) {
    uint32_t table = 0, index = 0;
    if (!parse_address(words[0], &table, error) ||
        !word_parse(QUANTITY_NUMBER, words[1], 0, TABLE_ENTRIES - 1, &index, error) ||
        !quantity_parse(QUANTITY_NUMBER, words[2], 0, UINT32_MAX, &entry->value, error))
        return false;
    if (page_offset(table))
        return FAIL(error, "a table must start at a multiple of 4K");
    entry->address = entry_address(table, index);
    for (words += 3; *words; words++)
        if (!parse_flag(*words, entry, error))
            return false;
    return true;
}

static const char *const commands[] = {
    [OPERATION_ENTRY] = "entry", [OPERATION_CR3] = "cr3",   [OPERATION_INVLPG] = "invlpg",
    [OPERATION_WP] = "wp",       [OPERATION_IDLE] = "idle", [OPERATION_SLEEP] = "sleep",
    [OPERATION_RESET] = "reset",
};

bool operation_parse(char **words, operation_t *operation, GError **error) {
    *operation = (operation_t){.kind = OPERATION_ACCESS};
    for (operation_kind_t kind = OPERATION_ENTRY; kind < G_N_ELEMENTS(commands); kind++)
        if (is_word(*words, commands[kind]))
            operation->kind = kind;
    switch ((operation_kind_t)operation->kind) {
    case OPERATION_ENTRY: return parse_entry(words + 1, operation, error);
    case OPERATION_CR3:
    case OPERATION_INVLPG: return parse_address(words[1], &operation->address, error);
    case OPERATION_WP:
        return quantity_parse(QUANTITY_NUMBER, words[1], 0, 1, &operation->value, error);
    case OPERATION_IDLE:
    case OPERATION_SLEEP:
        return quantity_parse(QUANTITY_COUNT, words[1], 1, LONGEST_PAUSE, &operation->value, error);
    case OPERATION_RESET:
        return !words[1] || (word_parse(QUANTITY_COUNT, words[1], 1, LONGEST_INTERRUPTED,
                                        &operation->operand, error) &&
                             parse_access(words + 2, operation, error));
    default: return parse_access(words, operation, error);
    }
}

static void append_access(GString *text, const operation_t *access) {
    static const char *const accessors[] = {[ACCESSOR_USER] = "",
                                            [ACCESSOR_SUPERVISOR] = "supervisor ",
                                            [ACCESSOR_PHYSICAL] = "physical "};
    g_string_append_printf(text, "%s%s 0x%08x", accessors[access->accessor],
                           access->write ? "write" : "read", access->address);
    if (access->write)
        g_string_append_printf(text, " 0x%" PRIx64, access->value);
    if (access->size != sizeof(uint32_t))
        g_string_append_printf(text, " %u", access->size);
}

static void append_entry(GString *text, const operation_t *entry) {
    g_autoptr(GString) flags = g_string_new(NULL);
    uint32_t rest = (uint32_t)entry->value;
    for (unsigned bit = 0; bit < PAGE_SHIFT; bit++) {
        const char *flag = entry_flag_name((uint32_t)entry->value, bit);
        if (flag) {
            g_string_append_printf(flags, " %s", flag);
            rest &= ~(1U << bit);
        }
    }
    g_string_append_printf(text, " 0x%08x 0x%03x 0x%08x%s", page_base(entry->address),
                           page_offset(entry->address) / ENTRY_BYTES, rest, flags->str);
    if (entry->strobe)
        g_string_append_printf(text, " %s=0x%08x", commands[entry->strobe], entry->operand);
}

void operation_append(GString *text, const operation_t *operation) {
    operation_kind_t kind = operation->kind;
    if (kind != OPERATION_ACCESS)
        g_string_append(text, commands[kind]);
    if (kind == OPERATION_RESET && operation->size)
        g_string_append_printf(text, " %u ", operation->operand);
    if (kind == OPERATION_ACCESS || (kind == OPERATION_RESET && operation->size))
        append_access(text, operation);
    else if (kind == OPERATION_ENTRY)
        append_entry(text, operation);
    else if (kind == OPERATION_CR3 || kind == OPERATION_INVLPG)
        g_string_append_printf(text, " 0x%08x", operation->address);
    else if (kind != OPERATION_RESET)
        g_string_append_printf(text, " %" PRIu64, operation->value);
}
