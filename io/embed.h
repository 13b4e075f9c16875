/* io/embed.h: builds a text file into the program. */
#pragma once

/* Defines `name` as the text of the file at `path`, from the project's root. The compiler does not
 * see that file, so a rule must make the object depend on it. */
#define EMBED_TEXT(name, path)                                                              \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char(name)[] __attribute__((visibility("hidden")));
