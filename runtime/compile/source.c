#include "runtime/compile/source.h"

#include "runtime/base/scope.h"
#include "runtime/compile/binding.h"
#include "runtime/compile/thunks.h"
#include "runtime/library/library.h"
#include "runtime/memory/access.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"

static il_source_t image_source(runtime_t *rt, method_t *method) {
    assembly_t *assembly = method->owner->assembly;
    const metadata_t *metadata = &assembly->image.metadata;
    method_header_t header;
    if (!image_method_header(&assembly->image, metadata_value(metadata, METHOD_RVA, method->row),
                             &header))
        raise_exception(rt, "System.BadImageFormatException", "Method %s has no valid body.",
                        method_name(rt, method));
    uint8_t *code = scope_allocate(rt, header.code.size);
    memory_read(rt, image_address(assembly, header.code), code, header.code.size);
    if (rt->library->correct_il && assembly == rt->loader->core)
        rt->library->correct_il(code, header.code.size);
    il_clause_t *clauses = scope_allocate(rt, header.clause_count * sizeof *clauses);
    for (uint32_t i = 0; i < header.clause_count; i++)
        clauses[i] = method_header_clause(&header, i);
    il_source_t source = {.code = {code, header.code.size, false},
                          .has_max_stack = true,
                          .max_stack = header.max_stack,
                          .clause_count = header.clause_count,
                          .clauses = clauses};
    if (header.locals)
        source.locals = parse_locals(
            rt, assembly, metadata_blob(metadata, SIGNATURE_BLOB, token_row(header.locals)),
            method_context(rt, method));
    return source;
}

il_source_t method_source(runtime_t *rt, method_t *method) {
    if (method->source)
        return *method->source;
    if (method_binding(rt, method)->replaces_body)
        return *forwarding_source(rt, method, CIL_CALL);
    return image_source(rt, method);
}
